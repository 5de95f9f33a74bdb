/* The tokens of .circ. */
%option reentrant noyywrap nounput noinput nodefault never-interactive 8bit
%option prefix="circ" extra-type="Cursor *"
%x COMMENT

DIGITS   [0-9][0-9_]*
EXPONENT [eE][-+]?[0-9]+

%top{
#include "frontend/circ/Grammar.h"
#include "frontend/circ/Parse.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"

using namespace ringsmith::ast;

struct Cursor {
  Place token;
  Place next;
  Place comment; ///< Where the open block comment starts.

  void advance(llvm::StringRef text) {
    token = next;
    for (const char character : text)
      next = character == '\n' ? Place{next.line + 1, 1} : Place{next.line, next.column + 1};
  }
};

#define TEXT std::string(yytext, yyleng)
#define PLACE yyextra->token
#define YY_USER_ACTION yyextra->advance(llvm::StringRef(yytext, yyleng));
}

%%

[ \t\r\n\f]+            ;
"//"[^\r\n]*            ;
"/*"                    { yyextra->comment = PLACE; BEGIN(COMMENT); }
<COMMENT>"*/"           BEGIN(INITIAL);
<COMMENT>[^*]+|"*"      ;
<COMMENT><<EOF>>        throw SyntaxError{yyextra->comment, "this comment has no closing */"};

"as"                    return Parser::make_AS(PLACE);
"bit"                   return Parser::make_BIT(PLACE);
"bits"                  return Parser::make_BITS(PLACE);
"circuit"               return Parser::make_CIRCUIT(PLACE);
"const"                 return Parser::make_CONST(PLACE);
"else"                  return Parser::make_ELSE(PLACE);
"fn"                    return Parser::make_FN(PLACE);
"for"                   return Parser::make_FOR(PLACE);
"if"                    return Parser::make_IF(PLACE);
"import"                return Parser::make_IMPORT(PLACE);
"in"                    return Parser::make_IN(PLACE);
"int"                   return Parser::make_INT(PLACE);
"let"                   return Parser::make_LET(PLACE);
"mod"                   return Parser::make_MOD(PLACE);
"public"                return Parser::make_PUBLIC(PLACE);
"real"                  return Parser::make_REAL(PLACE);
"return"                return Parser::make_RETURN(PLACE);
"secret"                return Parser::make_SECRET(PLACE);
"signed"                return Parser::make_SIGNED(PLACE);
"type"                  return Parser::make_TYPE(PLACE);
"uniform"               return Parser::make_UNIFORM(PLACE);
"var"                   return Parser::make_VAR(PLACE);
"within"                return Parser::make_WITHIN(PLACE);

[A-Za-z_][A-Za-z0-9_]*  return Parser::make_NAME(TEXT, PLACE);
{DIGITS}{EXPONENT}      |
{DIGITS}"."{DIGITS}{EXPONENT}? return Parser::make_NUMBER(makeReal(PLACE, TEXT), PLACE);
[0-9][A-Za-z0-9_]*      return Parser::make_NUMBER(makeInteger(PLACE, TEXT), PLACE);
\"[^"\n\0]*\"           return Parser::make_STRING(TEXT.substr(1, yyleng - 2), PLACE);
\"                      throw SyntaxError{PLACE, "this text has no closing quote"};

"->"                    return Parser::make_ARROW(PLACE);
".."                    return Parser::make_DOTS(PLACE);
"++"                    return Parser::make_CONCAT(PLACE);
"**"                    return Parser::make_POWER(PLACE);
"&&"|"||"               throw SyntaxError{PLACE, "write '&' or '|', with each comparison in parentheses"};
[-+*/&|^]"="            return Parser::make_UPDATE(TEXT.substr(0, 1), PLACE);
"<<"|">>"|"<<<"|">>>"   return Parser::make_SHIFT(TEXT, PLACE);
[<>=!]"="               return Parser::make_COMPARISON(TEXT, PLACE);
[-+*/%@&|^~<>=?(){}\[\],:;] return Parser::symbol_type(yytext[0], PLACE);

[[:graph:]]             throw SyntaxError{PLACE, "unexpected character '" + TEXT + "'"};
.                       throw SyntaxError{PLACE, "unexpected byte 0x" + llvm::toHex(TEXT, true) +
                                                     "; outside comments and quotes, use only ASCII"};
<<EOF>>                 return Parser::make_YYEOF(PLACE);

%%

File ringsmith::ast::parse(llvm::StringRef text) {
  Cursor cursor;
  yyscan_t scanner = nullptr;
  if (yylex_init_extra(&cursor, &scanner) != 0)
    throw std::bad_alloc();
  const llvm::scope_exit destroyScanner([&] { yylex_destroy(scanner); });
  yy_scan_bytes(text.data(), static_cast<int>(text.size()), scanner);
  File file;
  Parser(scanner, file).parse();
  return file;
}
