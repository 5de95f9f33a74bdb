// The grammar of .circ. It has no precedence declarations: each level is a rule.
%require "3.8"
%language "c++"
%expect 0
%locations
%define api.namespace {ringsmith::ast}
%define api.parser.class {Parser}
%define api.location.type {ringsmith::ast::Place}
%define api.token.constructor
%define api.token.prefix {TOKEN_}
%define api.value.type variant
%define api.value.automove
%define parse.error detailed
%define parse.lac full
%param {void *scanner}
%parse-param {File &file}

%code requires {
#include "frontend/circ/Ast.h"
}

%code provides {
#define YY_DECL ringsmith::ast::Parser::symbol_type scanCircToken(void *yyscanner)
YY_DECL;
}

%code {
#define yylex scanCircToken
// A phrase is located where it starts.
#define YYLLOC_DEFAULT(current, parts, count) (current) = YYRHSLOC(parts, (count) ? 1 : 0)

namespace ringsmith::ast {

using Kind = Expr::Kind;

static Expr binary(Expr lhs, Place place, std::string operation, Expr rhs) {
  return makeExpr(Kind::Binary, place, std::move(operation), listOf(std::move(lhs), std::move(rhs)));
}

template <typename Item>
static std::vector<Item> extend(std::vector<Item> items, Item last) {
  items.push_back(std::move(last));
  return items;
}

/// These words mean something only in their places, and are names everywhere else.
static void expectWord(Place place, const std::string &found, const std::string &word) {
  if (found != word)
    throw SyntaxError{place, "syntax error, unexpected name '" + found + "'"};
}

void Parser::error(const Place &place, const std::string &message) {
  throw SyntaxError{place, message};
}

} // namespace ringsmith::ast
}

%token <std::string> NAME "name" STRING "quoted text"
%token <Expr> NUMBER "number"
%token AS "'as'" BIT "'bit'" BITS "'bits'" CIRCUIT "'circuit'" CONST "'const'" ELSE "'else'"
%token FN "'fn'" FOR "'for'" IF "'if'" IMPORT "'import'" IN "'in'" INT "'int'" LET "'let'"
%token MOD "'mod'" REAL "'real'" SIGNED "'signed'"
%token PUBLIC "'public'" RETURN "'return'" SECRET "'secret'" TYPE "'type'" VAR "'var'" WITHIN "'within'"
%token UNIFORM "'uniform'"
%token ARROW "'->'" DOTS "'..'" CONCAT "'++'" POWER "'**'"
%token <std::string> UPDATE "update such as '^='" SHIFT "shift" COMPARISON "comparison"

%type <Declaration> declaration
%type <bool> function_keyword binding_keyword
%type <Name> name
%type <std::vector<Name>> names
%type <Secrecy> secrecy
%type <Port> port
%type <std::vector<Port>> ports port_list results
%type <Block> block statements otherwise
%type <Statement> statement branch
%type <std::optional<Expr>> annotation max_rows
%type <std::vector<Expr>> expressions expression_list sizes cast_sizes range type_arguments
%type <std::string> comparator multiplier
%type <Expr> type element_type cast_type plain_type domain expression comparison concatenation disjunction exclusion conjunction
%type <Expr> shift sum product cast unary power postfix primary

%%

file
  : %empty
  | file declaration { file.push_back($2); }
  ;

declaration
  : IMPORT STRING ';' { $$ = Import{{@2, $2}, std::nullopt}; }
  | IMPORT STRING AS name ';' { $$ = Import{{@2, $2}, $4}; }
  | IMPORT STRING AS name ':' type ';' { $$ = Import{{@2, $2}, $4, $6}; }
  | CONST name annotation '=' expression ';' { $$ = Constant{$2, $3, $5}; }
  | TYPE name '=' type ';' { $$ = TypeAlias{$2, $4}; }
  | function_keyword name '(' ports ')' max_rows ARROW results block {
      $$ = Function{$1, $2, $4, $6, $8, $9};
    }
  ;

function_keyword: FN { $$ = false; } | CIRCUIT { $$ = true; };
name: NAME { $$ = Name{@1, $1}; };
names: name { $$ = listOf($1); } | names ',' name { $$ = extend($1, $3); };
trailing_comma: %empty | ',';

over: NAME { expectWord(@1, $1, "over"); };
rows: NAME { expectWord(@1, $1, "rows"); };
max_rows: %empty {} | over expression rows { $$ = $2; };

ports: %empty {} | port_list trailing_comma { $$ = $1; };
port_list: port { $$ = listOf($1); } | port_list ',' port { $$ = extend($1, $3); };

port
  : secrecy name ':' type { $$ = Port{$2, $4, $1}; }
  | secrecy name ':' type WITHIN expression { $$ = Port{$2, $4, $1, $6}; }
  ;

secrecy
  : %empty { $$ = Secrecy::Unstated; }
  | SECRET { $$ = Secrecy::Secret; }
  | UNIFORM { $$ = Secrecy::Uniform; }
  | PUBLIC { $$ = Secrecy::Public; }
  ;

results
  : type { $$ = listOf(Port{{@1, ""}, $1, Secrecy::Unstated}); }
  | '(' port_list trailing_comma ')' { $$ = $2; }
  ;

// Types

annotation: %empty {} | ':' type { $$ = $2; };

type
  : element_type { $$ = $1; }
  | sizes { $$ = makeExpr(Kind::ArrayType, @1, "", $1); }
  ;

sizes
  : element_type '[' expression ']' { $$ = listOf($1, $3); }
  | sizes '[' expression ']' { $$ = extend($1, $3); }
  ;

element_type
  : plain_type { $$ = $1; }
  | INT range { $$ = makeExpr(Kind::IntType, @1, "", $2); }
  | REAL range { $$ = makeExpr(Kind::RealType, @1, "", $2); }
  | NAME '<' type_arguments '>' { $$ = makeExpr(Kind::ColumnType, @1, $1, $3); }
  ;

type_arguments: sum { $$ = listOf($1); } | type_arguments ',' sum { $$ = extend($1, $3); };

range: '<' sum ',' sum '>' { $$ = listOf($2, $4); };

// No range follows 'as', where its '<' could be a comparison.
cast_type
  : plain_type { $$ = $1; }
  | cast_sizes { $$ = makeExpr(Kind::ArrayType, @1, "", $1); }
  ;

cast_sizes
  : plain_type '[' expression ']' { $$ = listOf($1, $3); }
  | cast_sizes '[' expression ']' { $$ = extend($1, $3); }
  ;

plain_type
  : BIT { $$ = makeExpr(Kind::BitsType, @1, "", listOf(makeInteger(@1, "1"))); }
  | BITS '<' sum '>' { $$ = makeExpr(Kind::BitsType, @1, "", listOf($3)); }
  | INT { $$ = makeExpr(Kind::IntType, @1, ""); }
  | REAL { $$ = makeExpr(Kind::RealType, @1, ""); }
  | MOD '<' sum '>' { $$ = makeExpr(Kind::ModType, @1, "", listOf($3)); }
  | NAME { $$ = makeExpr(Kind::Name, @1, $1); }
  ;

// Statements

block: '{' statements '}' { $$ = $2; };
statements: %empty {} | statements statement { $$ = $1; append($$, $2); };

statement
  : binding_keyword name annotation '=' expression ';' { $$ = {@1, Binding{$1, listOf($2), $3, $5}}; }
  | binding_keyword '(' names ')' '=' expression ';' { $$ = {@1, Binding{$1, $3, std::nullopt, $6}}; }
  | postfix '=' expression ';' { $$ = {@2, Assignment{$1, "", $3}}; }
  | postfix UPDATE expression ';' { $$ = {@2, Assignment{$1, $2, $3}}; }
  | FOR name IN domain block { $$ = {@1, Loop{$2, $4, $5}}; }
  | RETURN expression_list ';' { $$ = {@1, Return{$2}}; }
  | branch { $$ = $1; }
  ;

binding_keyword: LET { $$ = false; } | VAR { $$ = true; };
branch: IF expression block otherwise { $$ = {@1, Branch{$2, $3, $4}}; };
otherwise: %empty {} | ELSE block { $$ = $2; } | ELSE branch { append($$, $2); };

// Expressions, from the loosest operator to the tightest

domain
  : expression { $$ = $1; }
  | expression DOTS expression { $$ = makeExpr(Kind::Range, @2, "", listOf($1, $3)); }
  ;

expressions: %empty {} | expression_list trailing_comma { $$ = $1; };

expression_list
  : expression { $$ = listOf($1); }
  | expression_list ',' expression { $$ = extend($1, $3); }
  ;

expression
  : comparison { $$ = $1; }
  | comparison '?' expression ':' expression {
      $$ = makeExpr(Kind::Choice, @2, "", listOf($1, $3, $5));
    }
  ;

comparison
  : concatenation { $$ = $1; }
  | concatenation comparator concatenation { $$ = binary($1, @2, $2, $3); }
  | concatenation comparator concatenation comparator {
      throw SyntaxError{@4, "comparisons do not chain, and bind more loosely than '&' and '|'; put "
                            "each in parentheses, as in '(a < b) & (b < c)'"};
    }
  | concatenation comparator concatenation WITHIN sum {
      $$ = makeExpr(Kind::Gapped, @2, $2, listOf($1, $3, $5));
    }
  ;

comparator: '<' { $$ = "<"; } | '>' { $$ = ">"; } | COMPARISON { $$ = $1; };

concatenation
  : disjunction { $$ = $1; }
  | concatenation CONCAT disjunction { $$ = binary($1, @2, "++", $3); }
  ;

disjunction: exclusion { $$ = $1; } | disjunction '|' exclusion { $$ = binary($1, @2, "|", $3); };
exclusion: conjunction { $$ = $1; } | exclusion '^' conjunction { $$ = binary($1, @2, "^", $3); };
conjunction: shift { $$ = $1; } | conjunction '&' shift { $$ = binary($1, @2, "&", $3); };
shift: sum { $$ = $1; } | shift SHIFT sum { $$ = binary($1, @2, $2, $3); };

sum
  : product { $$ = $1; }
  | sum '+' product { $$ = binary($1, @2, "+", $3); }
  | sum '-' product { $$ = binary($1, @2, "-", $3); }
  ;

product: cast { $$ = $1; } | product multiplier cast { $$ = binary($1, @2, $2, $3); };
multiplier: '*' { $$ = "*"; } | '/' { $$ = "/"; } | '%' { $$ = "%"; } | '@' { $$ = "@"; };

cast
  : unary { $$ = $1; }
  | cast AS cast_type { $$ = makeExpr(Kind::Cast, @2, "", listOf($1, $3)); }
  ;

unary
  : power { $$ = $1; }
  | '~' unary { $$ = makeExpr(Kind::Unary, @1, "~", listOf($2)); }
  | '-' unary { $$ = makeExpr(Kind::Unary, @1, "-", listOf($2)); }
  ;

power: postfix { $$ = $1; } | postfix POWER unary { $$ = binary($1, @2, "**", $3); };

postfix
  : primary { $$ = $1; }
  | postfix '[' domain ']' { $$ = makeExpr(Kind::Index, @2, "", listOf($1, $3)); }
  ;

primary
  : NUMBER { $$ = $1; }
  | STRING { $$ = makeExpr(Kind::Text, @1, $1); }
  | NAME { $$ = makeExpr(Kind::Name, @1, $1); }
  | NAME '(' expressions ')' { $$ = makeExpr(Kind::Call, @1, $1, $3); }
  | NAME '(' expression over rows ')' { $$ = makeExpr(Kind::Aggregate, @1, $1, listOf($3)); }
  | SIGNED '(' expressions ')' { $$ = makeExpr(Kind::Call, @1, "signed", $3); }
  | '(' expression ')' { $$ = $2; }
  | '[' expression_list trailing_comma ']' { $$ = makeExpr(Kind::Array, @1, "", $2); }
  | '[' expression FOR NAME IN domain ']' {
      $$ = makeExpr(Kind::Comprehension, @1, "", listOf($2, makeExpr(Kind::Name, @4, $4), $6));
    }
  ;
