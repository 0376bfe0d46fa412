<?php
const MODIFIERS = [T_ABSTRACT, T_FINAL, T_PUBLIC, T_PROTECTED, T_PRIVATE, T_STATIC, T_READONLY];

while ($path = trim(fgets(STDIN))) {
    try {
        $tokens = PhpToken::tokenize(file_get_contents($path), TOKEN_PARSE);
    } catch (CompileError) {
        echo "F\tERROR\n";
        continue;
    }
    $tokens = array_values(array_filter($tokens, fn($each) => !$each->is([T_WHITESPACE, T_COMMENT])));
    $code = $rows = $doc = "";
    $depth = 0; // of brackets, within an attribute
    foreach ($tokens as $at => $token) {
        if ($token->is(T_DOC_COMMENT)) {
            $doc = preg_replace('/\s/', " ", $token->text);
            continue;
        }
        $code .= trim($token->text) . " ";
        if ($depth || $token->is(T_ATTRIBUTE)) {
            $depth += $token->is([T_ATTRIBUTE, "["]) - $token->is("]");
            continue;
        }
        if ($token->is([T_FUNCTION, T_CLASS, T_INTERFACE, T_TRAIT, T_ENUM]) && !$tokens[$at - 1]->is(T_USE)) {
            $name = $tokens[$at + ($tokens[$at + 1]->text === "&" ? 2 : 1)];
            if ($name->is(T_STRING)) {
                $rows .= "D\t" . (int) $token->is(T_FUNCTION) . "\t$name->text\t$doc\n";
            }
        }
        $doc = $token->is(MODIFIERS) ? $doc : "";
    }
    echo "F\t", md5($code), "\n", $rows;
}
