//! One effect a statement: what runs in order is written as statements, and what branches or loops as `if` and `for`.

use proc_macro2::{TokenStream, TokenTree};
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::visit::{self, Visit};
use syn::{BinOp, Block, Expr, Pat, Stmt, Token};

use crate::source::{Offence, Source, assert_all_sources_pass, assert_samples};

/// Methods that make a value. One whose value is dropped stands for an `if`.
const COMBINATORS: [&str; 14] = [
    "and_then",
    "filter",
    "inspect",
    "inspect_err",
    "is_none_or",
    "is_some_and",
    "map",
    "map_err",
    "map_or",
    "map_or_else",
    "or_else",
    "then",
    "then_some",
    "unwrap_or_else",
];

#[test]
fn each_statement_has_one_effect() {
    assert_all_sources_pass(check);
}

#[test]
fn effects_that_hide_in_expressions_are_caught() {
    let caught = [
        "(a, b) = (b, a);",
        "(a.x, b) = if c { (1, 2) } else { (3, 4) };",
        "(pause(), load());",
        "_ = (read()?, read()?);",
        "let kept = (keep(), pop()).0;",
        "let _ = (pause(), load());",
        "enter(|stack| (stack.pause(), stack.load()));",
        "state.enter(None, |stack| { (stack.pause(), stack.load()) });",
        "call.filter(ready).map(|call| run(call));",
        "wraps.then(|| push());",
        "_ = read().map_err(report);",
        "match a { 1 => _ = b.map(run), _ => {} }",
        "ready && run();",
        "option.into_iter().for_each(run);",
        "let f = || list.last_mut().iter_mut().for_each(run);",
        "assert!({ (a, b) = (1, 2); true });",
        "methods! { \"name\" (side: Side) => |stack| { wraps.then(push); 1 } }",
        "methods! { \"name\" (side: Side) => |stack| list.iter().for_each(push) }",
    ];
    let allowed = [
        "let (a, b) = (b, a); (a, b) = split(text);",
        "let text = name.map(upper); read().map_err(explain)?; return a.then(b);",
        "list.sort_by_key(|item| (item.line(), item.name())); list.extend(items.map(|item| (item.a(), item.b())));",
        "_ = sender.send(job); list.iter().try_for_each(write)?; (a.min(), a.max())",
    ];
    let in_function = |body: &str| format!("fn f() {{ {body} }}");
    for body in caught {
        assert_samples(check, &[("sample.rs", &in_function(body))], &[]);
    }
    for body in allowed {
        assert_samples(check, &[], &[("sample.rs", &in_function(body))]);
    }
}

fn check(source: &Source) -> Vec<Offence> {
    let file: syn::File = syn::parse2(source.tokens.clone()).unwrap_or_else(|error| panic!("{}: {error}", source.path));
    let mut finder = Finder::default();
    finder.visit_file(&file);
    // Without types, a loop over an option looks like any other, so every `for_each` counts.
    for token in source.flat_tokens() {
        if matches!(&token, TokenTree::Ident(name) if name == "for_each") {
            finder.0.push(Offence::new(token.span(), "`for_each`: write `for`, or `if let` for an option"));
        }
    }
    finder.0
}

#[derive(Default)]
struct Finder(Vec<Offence>);

impl Finder {
    fn report(&mut self, expr: &Expr, what: &str) {
        self.0.push(Offence::new(expr.span(), what));
    }

    /// Looks at an expression whose value is thrown away.
    fn check_discarded(&mut self, expr: &Expr) {
        match expr {
            Expr::Tuple(_) => self.report(expr, "a tuple as a sequence: write a statement for each part"),
            Expr::Binary(binary) if matches!(binary.op, BinOp::And(_) | BinOp::Or(_)) => {
                self.report(expr, "`&&` or `||` as a branch: write `if`");
            }
            Expr::MethodCall(call) if COMBINATORS.iter().any(|name| call.method == name) => {
                self.report(expr, &format!("`{}` as a branch: write `if` or `if let`", call.method));
            }
            // These use what their closure returns.
            Expr::MethodCall(call) if ["_key", "_with"].iter().any(|end| call.method.to_string().ends_with(end)) => {}
            Expr::MethodCall(call) => self.check_closures(&call.args),
            Expr::Call(call) => self.check_closures(&call.args),
            _ => {}
        }
    }

    /// Looks at the arguments of a call whose value is thrown away, as then that of its closure most likely is.
    fn check_closures(&mut self, arguments: &Punctuated<Expr, Token![,]>) {
        for argument in arguments {
            if let Expr::Closure(closure) = argument
                && let Expr::Tuple(tuple) = final_expression(&closure.body)
                && tuple.elems.iter().any(is_call)
            {
                self.report(argument, "a tuple as a sequence: write a statement for each part");
            }
        }
    }

    /// A macro has a syntax of its own, so this checks whichever of its parts read as Rust.
    fn check_macro_body(&mut self, tokens: TokenStream) {
        if let Ok(statements) = Block::parse_within.parse2(tokens.clone()) {
            for statement in &statements {
                self.visit_stmt(statement);
            }
        } else if let Ok(arguments) = Punctuated::<Expr, Token![,]>::parse_terminated.parse2(tokens.clone()) {
            for argument in &arguments {
                self.visit_expr(argument);
            }
        } else {
            for token in tokens {
                if let TokenTree::Group(group) = token {
                    self.check_macro_body(group.stream());
                }
            }
        }
    }
}

impl Visit<'_> for Finder {
    fn visit_stmt(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Expr(expr, Some(_semicolon)) => self.check_discarded(expr),
            Stmt::Local(syn::Local { pat: Pat::Wild(_), init: Some(init), .. }) => self.check_discarded(&init.expr),
            _ => {}
        }
        visit::visit_stmt(self, statement);
    }

    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Assign(assign) if matches!(*assign.left, Expr::Infer(_)) => self.check_discarded(&assign.right),
            Expr::Assign(assign) if matches!(*assign.left, Expr::Tuple(_)) && !is_call(&assign.right) => {
                self.report(expr, "a tuple assignment: write one for each part");
            }
            Expr::Field(field) if matches!(*field.base, Expr::Tuple(_)) => self.check_discarded(&field.base),
            _ => {}
        }
        visit::visit_expr(self, expr);
    }

    fn visit_macro(&mut self, invocation: &syn::Macro) {
        self.check_macro_body(invocation.tokens.clone());
    }
}

fn is_call(expr: &Expr) -> bool {
    match expr {
        Expr::Try(attempt) => is_call(&attempt.expr),
        _ => matches!(expr, Expr::Call(_) | Expr::MethodCall(_)),
    }
}

/// What gives a block its value.
fn final_expression(expr: &Expr) -> &Expr {
    if let Expr::Block(block) = expr
        && let Some(Stmt::Expr(last, None)) = block.block.stmts.last()
    {
        return final_expression(last);
    }
    expr
}
