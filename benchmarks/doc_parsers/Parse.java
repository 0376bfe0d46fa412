import com.sun.source.doctree.*;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.util.*;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.*;
import javax.tools.*;

public class Parse {
  public static void main(String[] arguments) throws Exception {
    List<JavaFileObject> sources = new ArrayList<>();
    for (String comment : new String(System.in.readAllBytes(), StandardCharsets.UTF_8).split("\0")) {
      URI name = URI.create("string:///A" + sources.size() + ".java");
      sources.add(new SimpleJavaFileObject(name, JavaFileObject.Kind.SOURCE) {
        @Override
        public String getCharContent(boolean lenient) {
          return comment + "\nclass A {}";
        }
      });
    }
    var task = (JavacTask) ToolProvider.getSystemJavaCompiler().getTask(null, null, problem -> {}, null, null, sources);
    DocTrees trees = DocTrees.instance(task);
    for (CompilationUnitTree unit : task.parse()) {
      DocCommentTree doc = trees.getDocCommentTree(new TreePath(new TreePath(unit), unit.getTypeDecls().get(0)));
      boolean returns = false;
      StringBuilder names = new StringBuilder();
      for (DocTree tag : doc == null ? List.<DocTree>of() : doc.getBlockTags()) {
        returns |= tag instanceof ReturnTree;
        if (tag instanceof ParamTree param) {
          names.append('\t').append(param.isTypeParameter() ? "<" + param.getName() + ">" : param.getName());
        }
      }
      System.out.println((returns ? "1" : "0") + names);
    }
  }
}
