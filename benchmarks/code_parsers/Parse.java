import com.sun.source.tree.*;
import com.sun.source.util.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.tools.*;

public class Parse {
  public static void main(String[] arguments) throws Exception {
    JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
    var files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8);
    for (String path : new String(System.in.readAllBytes()).split("\n")) {
      var problems = new DiagnosticCollector<JavaFileObject>();
      var sources = files.getJavaFileObjects(path);
      var task = (JavacTask) compiler.getTask(null, files, problems, List.of("-proc:none"), null, sources);
      Trees trees = Trees.instance(task);
      StringBuilder code = new StringBuilder(), rows = new StringBuilder();
      new TreePathScanner<Void, Void>() {
        @Override
        public Void scan(Tree tree, Void nothing) {
          if (tree == null) return null;
          boolean method = tree instanceof MethodTree;
          Object name = method ? ((MethodTree) tree).getName()
              : tree instanceof ClassTree type ? type.getSimpleName()
              : tree instanceof VariableTree variable ? variable.getName()
              : tree instanceof MemberSelectTree member ? member.getIdentifier()
              : tree instanceof IdentifierTree || tree instanceof LiteralTree ? tree : "";
          code.append('(').append(tree.getKind()).append(name);
          if (method || tree instanceof ClassTree) {
            String doc = trees.getDocComment(new TreePath(getCurrentPath(), tree));
            rows.append("\nD\t" + (method ? 1 : 0) + "\t" + name.toString().replace("<init>", ""));
            rows.append("\t" + (doc == null ? "" : doc.replaceAll("\\s", " ")));
          }
          super.scan(tree, nothing);
          code.append(')');
          return null;
        }
      }.scan(new TreePath(task.parse().iterator().next()), null);
      boolean broken = problems.getDiagnostics().stream().anyMatch(d -> d.getKind() == Diagnostic.Kind.ERROR);
      System.out.println("F\t" + (broken ? "ERROR" : code.toString().hashCode()) + rows);
    }
  }
}
