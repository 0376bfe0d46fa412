<?php

require 'PHPStan/PhpDocParser/autoload.php';

use PHPStan\PhpDocParser\Ast\PhpDoc\ReturnTagValueNode;
use PHPStan\PhpDocParser\Lexer\Lexer;
use PHPStan\PhpDocParser\Parser\{ConstExprParser, PhpDocParser, TokenIterator, TypeParser};

$lexer = new Lexer();
$constants = new ConstExprParser();
$parser = new PhpDocParser(new TypeParser($constants), $constants);

foreach (explode("\0", stream_get_contents(STDIN)) as $comment) {
    try {
        $tags = $parser->parse(new TokenIterator($lexer->tokenize($comment)))->getTags();
    } catch (Throwable) {
        echo "ERROR\n";
        continue;
    }
    [$returns, $names] = [false, []];
    foreach ($tags as $tag) {
        if (preg_match('/^@(phpstan-|psalm-)?(param|return)$/', $tag->name)) {
            $returns = $returns || $tag->value instanceof ReturnTagValueNode;
            $names[] = property_exists($tag->value, 'parameterName') ? $tag->value->parameterName : null;
        }
    }
    echo implode("\t", [(int) $returns, ...array_unique(array_filter($names))]), "\n";
}
