"""What the grammars call the constructs that they share."""

from tree_sitter import Node

from docshift.syntax.features import one_of
from docshift.syntax.nodes import child, first_field, parts

# A member that follows its object, unlike PHP's `A::$size` or the `.Size` of C#'s `a?.Size`.
is_plain_member = one_of("""
attribute member_expression field_access selector_expression member_access_expression
nullsafe_member_access_expression
""")
is_subscript = one_of("""
subscript subscript_expression array_access index_expression element_access_expression
element_reference
""")
# A call of a function or a method, unlike `new A()` or `<A />`.
is_plain_call = one_of("""
call call_expression method_invocation invocation_expression function_call_expression
member_call_expression nullsafe_member_call_expression scoped_call_expression
""")
# These have the value of their first part.
is_wrapper = one_of("""
parenthesized_expression as_expression non_null_expression await await_expression
""")
is_loop = one_of("""
for_statement for_in_statement enhanced_for_statement foreach_statement while_statement do_statement
for while until while_modifier until_modifier list_comprehension set_comprehension
dictionary_comprehension generator_expression
""")
is_declarator = one_of("""
variable_declarator short_var_declaration var_spec const_spec named_expression
""")
# Some grammars use these for `+=` too.
is_plain_assignment = one_of("assignment assignment_expression assignment_statement")
_OTHER_MEMBERS = one_of("scoped_property_access_expression member_binding_expression")
_OTHER_ASSIGNMENTS = one_of("""
augmented_assignment augmented_assignment_expression operator_assignment
reference_assignment_expression
""")


def is_member(kind: str) -> bool:
    return is_plain_member(kind) or _OTHER_MEMBERS(kind)


def is_assignment(kind: str) -> bool:
    return is_plain_assignment(kind) or _OTHER_ASSIGNMENTS(kind)


def assigned_value(node: Node) -> Node | None:
    """Give the right side of an assignment or a declarator. C# names no field for it."""
    return first_field(node, "right", "value") or (parts(node)[-1] if child(node, "=") else None)
