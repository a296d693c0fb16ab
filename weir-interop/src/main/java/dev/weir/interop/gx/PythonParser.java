package dev.weir.interop.gx;

import dev.weir.core.Plural;
import dev.weir.core.config.Node;
import dev.weir.interop.gx.PythonTerm.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Parses Python expressions. As in a pandas query, {@code &} and {@code |} bind as and and or. */
final class PythonParser {
  private static final int MAX_DEPTH = 64;
  private static final int MAX_TERMS = 100_000;
  static final List<String> COMPARISONS = List.of("==", "!=", "<", "<=", ">", ">=", "in");
  private static final List<String> RESERVED = List.of("and", "or", "not", "in");

  private final PythonTokenizer tokens;
  private int depth;

  private PythonParser(PythonTokenizer tokens) {
    this.tokens = tokens;
  }

  static PythonTerm parse(String source, Node place) {
    PythonParser parser = new PythonParser(new PythonTokenizer(source, place));
    PythonTerm whole = parser.expression();
    if (parser.tokens.kind() != PythonTokenizer.Kind.END) {
      throw parser.tokens.expected("an operator");
    }
    return whole;
  }

  private PythonTerm expression() {
    return nested(() -> joined("or", "|", () -> joined("and", "&", this::negation)));
  }

  private PythonTerm joined(String word, String sign, Supplier<PythonTerm> part) {
    List<PythonTerm> parts = new ArrayList<>(List.of(part.get()));
    while (tokens.skip(word) || tokens.skip(sign)) {
      parts.add(part.get());
    }
    return parts.size() == 1 ? parts.get(0) : make(Kind.OPERATOR, word, parts);
  }

  private PythonTerm negation() {
    return tokens.skip("not") ? operator("not", nested(this::negation)) : comparison();
  }

  /** A chain such as {@code 1 < a < 5} becomes its links, joined by and. */
  private PythonTerm comparison() {
    PythonTerm left = sum();
    List<PythonTerm> links = new ArrayList<>();
    while (tokens.isAt("not") || isAtOneOf(COMPARISONS)) {
      boolean isNegated = tokens.skip("not");
      if (isNegated && !tokens.isAt("in")) {
        throw tokens.expected("'in'");
      }
      String sign = tokens.take();
      PythonTerm right = sum();
      PythonTerm link = operator(sign, left, right);
      links.add(isNegated ? operator("not", link) : link);
      left = right;
    }
    return links.size() > 1
        ? make(Kind.OPERATOR, "and", links)
        : links.isEmpty() ? left : links.get(0);
  }

  private PythonTerm sum() {
    return leftToRight(
        List.of("+", "-"), () -> leftToRight(List.of("*", "/", "//", "%"), this::power));
  }

  private PythonTerm leftToRight(List<String> signs, Supplier<PythonTerm> part) {
    PythonTerm left = part.get();
    while (isAtOneOf(signs)) {
      left = operator(tokens.take(), left, part.get());
    }
    return left;
  }

  /** Great Expectations binds a sign tighter than a power. */
  private PythonTerm power() {
    PythonTerm base = signed();
    return tokens.skip("^") || tokens.skip("**") ? operator("^", base, nested(this::power)) : base;
  }

  private PythonTerm signed() {
    if (tokens.skip("~")) {
      return operator("not", nested(this::signed));
    }
    if (tokens.skip("+")) {
      return nested(this::signed);
    }
    if (!tokens.skip("-")) {
      return methods(atom());
    }
    return tokens.kind() == PythonTokenizer.Kind.NUMBER
        ? number("-")
        : operator("*", leaf(Kind.NUMBER, "-1"), nested(this::signed));
  }

  private PythonTerm methods(PythonTerm receiver) {
    PythonTerm result = receiver;
    while (tokens.isAt(".")) {
      List<String> path = new ArrayList<>();
      while (tokens.skip(".")) {
        if (tokens.kind() != PythonTokenizer.Kind.WORD) {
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
      List<PythonTerm> operands = new ArrayList<>(List.of(result));
      operands.addAll(items(")"));
      result = make(Kind.METHOD, String.join(".", path), operands);
    }
    return result;
  }

  private PythonTerm atom() {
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

  private PythonTerm parenthesised() {
    if (tokens.skip(")")) {
      return leaf(Kind.LIST, "");
    }
    List<PythonTerm> items = new ArrayList<>(List.of(expression()));
    if (!tokens.skip(",")) {
      tokens.require(")");
      return items.get(0);
    }
    items.addAll(items(")"));
    return make(Kind.LIST, "", items);
  }

  private PythonTerm word(String word) {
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

  private PythonTerm number(String sign) {
    return leaf(Kind.NUMBER, sign + tokens.take().replace("_", ""));
  }

  private List<PythonTerm> items(String closing) {
    List<PythonTerm> items = new ArrayList<>();
    while (!tokens.skip(closing)) {
      PythonTerm item = expression();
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

  private PythonTerm nested(Supplier<PythonTerm> inner) {
    requireSmall(++depth, 0);
    PythonTerm term = inner.get();
    depth--;
    return term;
  }

  private PythonTerm operator(String sign, PythonTerm... operands) {
    return make(Kind.OPERATOR, sign, List.of(operands));
  }

  private PythonTerm leaf(Kind kind, String text) {
    return make(kind, text, List.of());
  }

  private PythonTerm make(Kind kind, String text, List<PythonTerm> operands) {
    PythonTerm term = PythonTerm.of(kind, text, operands);
    requireSmall(term.depth(), term.size());
    return term;
  }

  private void requireSmall(int levels, long terms) {
    if (levels > MAX_DEPTH || terms > MAX_TERMS) {
      String limits = MAX_DEPTH + " levels or has over " + Plural.of(MAX_TERMS, "term");
      throw tokens.error("it is nested deeper than " + limits + ". Simplify it.");
    }
  }
}
