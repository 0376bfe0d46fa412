package main

import (
	"bufio"
	"crypto/md5"
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"strings"
)

func row(needs int, name string, doc *ast.CommentGroup) {
	fmt.Printf("D\t%d\t%s\t%s\n", needs, name, strings.Join(strings.Fields(doc.Text()), " "))
}

// digest covers the tokens, and the comments that direct the compiler.
func digest(source []byte) []byte {
	var tokens scanner.Scanner
	tokens.Init(token.NewFileSet().AddFile("", 1, len(source)), source, nil, scanner.ScanComments)
	code := md5.New()
	for _, kind, text := tokens.Scan(); kind != token.EOF; _, kind, text = tokens.Scan() {
		if kind != token.COMMENT || strings.HasPrefix(text, "//go:") || strings.Contains(text, "+build") {
			fmt.Fprintln(code, kind, text)
		}
	}
	return code.Sum(nil)
}

func main() {
	for paths := bufio.NewScanner(os.Stdin); paths.Scan(); {
		source, _ := os.ReadFile(paths.Text())
		file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ParseComments)
		if err != nil {
			fmt.Println("F\tERROR")
			continue
		}
		fmt.Printf("F\t%x\n", digest(source))
		ast.Inspect(file, func(node ast.Node) bool {
			switch n := node.(type) {
			case *ast.FuncDecl:
				row(1, n.Name.Name, n.Doc)
			case *ast.GenDecl:
				row(0, "", n.Doc)
			case *ast.TypeSpec:
				row(0, n.Name.Name, n.Doc)
			case *ast.Field:
				row(0, "", n.Doc)
			}
			return true
		})
	}
}
