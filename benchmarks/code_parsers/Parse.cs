using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

var options = new CSharpParseOptions(LanguageVersion.Preview, DocumentationMode.Diagnose);
while (Console.ReadLine() is string path)
{
    var trees = Variants(File.ReadAllText(path)).Select(each => CSharpSyntaxTree.ParseText(each, options));
    var roots = trees.Select(tree => tree.GetRoot()).ToList();
    var code = string.Join(" ", roots.SelectMany(root => root.DescendantTokens()).Select(each => each.Text));
    var badXml = roots.SelectMany(root => root.GetDiagnostics()).Count(each => each.Id == "CS1570");
    var broken = roots[0].GetDiagnostics().Any(each => each.Severity == DiagnosticSeverity.Error);
    Console.WriteLine("F\t" + (broken ? "ERROR" : $"{code.GetHashCode()} {badXml}"));
    var members = roots.SelectMany(root => root.DescendantNodes().OfType<MemberDeclarationSyntax>());
    foreach (var member in members.DistinctBy(each => (each.Kind(), each.GetLocation().GetLineSpan().StartLinePosition)))
    {
        var name = member switch
        {
            MethodDeclarationSyntax method => method.Identifier.Text,
            BaseTypeDeclarationSyntax type => type.Identifier.Text,
            PropertyDeclarationSyntax property => property.Identifier.Text,
            _ => "",
        };
        var docs = member.GetLeadingTrivia().Where(each => each.GetStructure() is DocumentationCommentTriviaSyntax);
        var doc = Regex.Replace(string.Concat(docs), @"\s", " ");
        Console.WriteLine($"D\t{(member is BaseMethodDeclarationSyntax ? 1 : 0)}\t{name}\t{doc}");
    }
}

// The source as it is, and then with each conditional branch chosen in turn.
static IEnumerable<string> Variants(string source)
{
    yield return source;
    var directive = new Regex(@"(?m)^[ \t]*#[ \t]*(if|elif|else|endif)\b[^\r\n]*");
    var open = new Stack<int>();
    foreach (Match branch in directive.Matches(source))
    {
        if (branch.Groups[1].Value != "if") open.TryPop(out _);
        if (branch.Groups[1].Value == "endif") continue;
        open.Push(branch.Index);
        yield return directive.Replace(source, each => each.Groups[1].Value is "if" or "elif"
            ? $"#{each.Groups[1]} {(open.Contains(each.Index) ? "true" : "false")}"
            : each.Value);
    }
}
