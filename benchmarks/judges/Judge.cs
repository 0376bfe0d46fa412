using System;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

while (Console.ReadLine() is string path)
{
    // Every conditional symbol is taken as defined, then none: each branch is judged in one of the two.
    var source = File.ReadAllText(path);
    var conditions = Regex.Matches(source, @"(?m)^\s*#\s*(el)?if(.*)").Select(each => each.Groups[2].Value);
    var symbols = Regex.Matches(string.Join(" ", conditions), @"[A-Za-z_]\w*").Select(each => each.Value);
    var options = new CSharpParseOptions(LanguageVersion.Preview, DocumentationMode.Diagnose);
    var trees = new[] { options, options.WithPreprocessorSymbols(symbols) }
        .Select(each => CSharpSyntaxTree.ParseText(source, each)).ToList();
    var problems = trees.SelectMany(tree => tree.GetDiagnostics()).ToList();
    var code = string.Join(" ", trees.SelectMany(tree => tree.GetRoot().DescendantTokens()).Select(each => each.Text));
    var badXml = problems.Count(each => each.Id == "CS1570");
    var broken = problems.Any(each => each.Severity == DiagnosticSeverity.Error);
    Console.WriteLine("F\t" + (broken ? "ERROR" : $"{code.GetHashCode()} {badXml}"));
    var members = trees.SelectMany(tree => tree.GetRoot().DescendantNodes().OfType<MemberDeclarationSyntax>());
    foreach (var member in members.DistinctBy(each => each.SpanStart))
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
