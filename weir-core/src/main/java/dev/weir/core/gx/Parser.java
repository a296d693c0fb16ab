package dev.weir.core.gx;

import dev.weir.core.Plural;
import dev.weir.core.config.Node;
import dev.weir.core.gx.Term.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Parses Python expressions. As in a pandas query, {@code &} and {@code |} bind as and and or. */
final class Parser {
  private static final int MAX_DEPTH = 64;
  private static final int MAX_TERMS = 100_000;
  static final List<String> COMPARISONS = List.of("==", "!=", "<", "<=", ">", ">=", "in");
  private static final List<String> RESERVED = List.of("and", "or", "not", "in");

  private final Tokens tokens;
  private int depth;

  private Parser(Tokens tokens) {
    this.tokens = tokens;
  }

  static Term parse(String source, Node place) {
    Parser parser = new Parser(new Tokens(source, place));
    Term whole = parser.expression();
    if (parser.tokens.kind() != Tokens.Kind.END) {
      throw parser.tokens.expected("an operator");
    }
    return whole;
  }

  private Term expression() {
    return nested(() -> joined("or", "|", () -> joined("and", "&", this::negation)));
  }

  private Term joined(String word, String sign, Supplier<Term> part) {
    List<Term> parts = new ArrayList<>(List.of(part.get()));
    while (tokens.skip(word) || tokens.skip(sign)) {
      parts.add(part.get());
    }
    return parts.size() == 1 ? parts.get(0) : make(Kind.OPERATOR, word, parts);
  }

  private Term negation() {
    return tokens.skip("not") ? operator("not", nested(this::negation)) : comparison();
  }

  /** A chain such as {@code 1 < a < 5} becomes its links, joined by and. */
  private Term comparison() {
    Term left = sum();
    List<Term> links = new ArrayList<>();
    while (tokens.isAt("not") || isAtOneOf(COMPARISONS)) {
      boolean isNegated = tokens.skip("not");
      if (isNegated && !tokens.isAt("in")) {
        throw tokens.expected("'in'");
      }
      String sign = tokens.take();
      Term right = sum();
      Term link = operator(sign, left, right);
      links.add(isNegated ? operator("not", link) : link);
      left = right;
    }
    return links.isEmpty()
        ? left
        : links.size() == 1 ? links.get(0) : make(Kind.OPERATOR, "and", links);
  }

  private Term sum() {
    return leftToRight(
        List.of("+", "-"), () -> leftToRight(List.of("*", "/", "//", "%"), this::power));
  }

  private Term leftToRight(List<String> signs, Supplier<Term> part) {
    Term left = part.get();
    while (isAtOneOf(signs)) {
      left = operator(tokens.take(), left, part.get());
    }
    return left;
  }

  /** Great Expectations binds a sign tighter than a power. */
  private Term power() {
    Term base = signed();
    return tokens.skip("^") || tokens.skip("**") ? operator("^", base, nested(this::power)) : base;
  }

  private Term signed() {
    if (tokens.skip("~")) {
      return operator("not", nested(this::signed));
    }
    if (tokens.skip("+")) {
      return nested(this::signed);
    }
    if (!tokens.skip("-")) {
      return methods(atom());
    }
    return tokens.kind() == Tokens.Kind.NUMBER
        ? number("-")
        : operator("*", leaf(Kind.NUMBER, "-1"), nested(this::signed));
  }

  private Term methods(Term receiver) {
    Term result = receiver;
    while (tokens.isAt(".")) {
      List<String> path = new ArrayList<>();
      while (tokens.skip(".")) {
        if (tokens.kind() != Tokens.Kind.WORD) {
          throw tokens.expected("the name of a method");
        }
        path.add(tokens.take());
      }
      if (!tokens.skip("(")) {
        throw tokens.error(
            "'."
                + String.join(".", path)
                + "' is not a call of a method. If the dot is part of a column's name, put the"
                + " name in backticks.");
      }
      List<Term> operands = new ArrayList<>(List.of(result));
      operands.addAll(items(")"));
      result = make(Kind.METHOD, String.join(".", path), operands);
    }
    return result;
  }

  private Term atom() {
    if (tokens.skip("[")) {
      return make(Kind.LIST, "", items("]"));
    }
    if (tokens.skip("(")) {
      return parenthesised();
    }
    if (isAtOneOf(RESERVED)) {
      throw tokens.expected("a name or a value");
    }
    return switch (tokens.kind()) {
      case NUMBER -> number("");
      case TEXT -> leaf(Kind.TEXT, tokens.take());
      case QUOTED_NAME -> leaf(Kind.NAME, tokens.take());
      case WORD -> word(tokens.take());
      case SIGN, END -> throw tokens.expected("a name or a value");
    };
  }

  private Term parenthesised() {
    if (tokens.skip(")")) {
      return leaf(Kind.LIST, "");
    }
    List<Term> items = new ArrayList<>(List.of(expression()));
    if (!tokens.skip(",")) {
      tokens.require(")");
      return items.get(0);
    }
    items.addAll(items(")"));
    return make(Kind.LIST, "", items);
  }

  private Term word(String word) {
    if (tokens.skip("(")) {
      return make(Kind.FUNCTION, word, items(")"));
    }
    return switch (word) {
      case "True", "true" -> leaf(Kind.BOOLEAN, "true");
      case "False", "false" -> leaf(Kind.BOOLEAN, "false");
      case "None", "null" -> leaf(Kind.NONE, word);
      default -> leaf(Kind.NAME, word);
    };
  }

  private Term number(String sign) {
    return leaf(Kind.NUMBER, sign + tokens.take().replace("_", ""));
  }

  private List<Term> items(String closing) {
    List<Term> items = new ArrayList<>();
    while (!tokens.skip(closing)) {
      Term item = expression();
      items.add(
          item.kind() == Kind.NAME && tokens.skip("=")
              ? make(Kind.KEYWORD, item.text(), List.of(expression()))
              : item);
      if (!tokens.skip(",") && !tokens.isAt(closing)) {
        throw tokens.expected("',' or '" + closing + "'");
      }
    }
    return items;
  }

  private boolean isAtOneOf(List<String> spellings) {
    return spellings.stream().anyMatch(tokens::isAt);
  }

  private Term nested(Supplier<Term> inner) {
    requireSmall(++depth, 0);
    Term term = inner.get();
    depth--;
    return term;
  }

  private Term operator(String sign, Term... operands) {
    return make(Kind.OPERATOR, sign, List.of(operands));
  }

  private Term leaf(Kind kind, String text) {
    return make(kind, text, List.of());
  }

  private Term make(Kind kind, String text, List<Term> operands) {
    Term term = Term.of(kind, text, operands);
    requireSmall(term.depth(), term.size());
    return term;
  }

  private void requireSmall(int levels, long terms) {
    if (levels > MAX_DEPTH || terms > MAX_TERMS) {
      throw tokens.error(
          "it is nested deeper than "
              + MAX_DEPTH
              + " levels or has over "
              + Plural.of(MAX_TERMS, "term")
              + ". Simplify it.");
    }
  }
}
