package dev.weir.core.macro;

import dev.weir.core.sql.SqlTokens;
import dev.weir.core.sql.SqlTokens.Kind;
import java.util.ArrayList;
import java.util.List;

/** Tells what role a token has from those around it, as far as macros must know. */
record SqlRoles(SqlTokens tokens) {
  /** Tells whether a word before a bracket is a call, and not a table's name before its columns. */
  boolean isCall(int at) {
    if (!tokens.is(at, Kind.WORD) || !tokens.is(at + 1, "(") || tokens.is(at - 1, ".")) {
      return false;
    }
    int close = tokens.partner(at + 1);
    boolean namesQuery =
        close > 0
            && tokens.is(close + 1, "as")
            && (tokens.is(close + 2, "(", "not")
                || (tokens.is(close + 2, "materialized") && tokens.is(close + 3, "(")));
    boolean isAlias =
        (tokens.is(at - 1, "as") && !isType(at))
            || (tokens.is(at - 1, ")") && !endsDistinctOn(at - 1));
    return !namesQuery && !isAlias;
  }

  private boolean endsDistinctOn(int close) {
    int open = tokens.partner(close);
    return tokens.is(open - 1, "on") && tokens.is(open - 2, "distinct");
  }

  /** Tells whether only a type can stand here. */
  boolean isType(int at) {
    return tokens.is(at - 1, "::")
        || (tokens.is(at - 1, "as") && tokens.is(tokens.parent(at) - 1, "cast", "try_cast"));
  }

  /** Tells whether only a unit of time can stand here, as in EXTRACT and INTERVAL. */
  boolean isUnit(int at) {
    int amount = tokens.is(at - 1, ")") ? tokens.partner(at - 1) : at - 1;
    return (tokens.is(at - 1, "(") && tokens.is(at - 2, "extract"))
        || tokens.is(amount - 1, "interval")
        || (tokens.is(amount - 1, "-") && tokens.is(amount - 2, "interval"));
  }

  /** Tells whether a word means itself here, even if a parameter has its name. */
  boolean isFixed(int at) {
    String word = tokens.key(at);
    boolean startsMember = tokens.is(at - 1, "{", ",") && tokens.is(tokens.parent(at), "{");
    boolean isLabel =
        tokens.is(at - 1, ".")
            || (tokens.is(at - 1, "as") && !isType(at))
            || tokens.is(at + 1, ":=", "=>")
            || (startsMember && tokens.is(at + 1, ":"));
    return isLabel
        || (SqlWords.TYPES.contains(word) && (isType(at) || tokens.is(at + 1, Kind.STRING)))
        || (SqlWords.UNITS.contains(word) && isUnit(at))
        || (tokens.is(at + 1, "(") && SqlWords.isFunction(word))
        || SqlWords.PHRASES.contains(tokens.key(at - 1) + " " + word)
        || SqlWords.PHRASES.contains(word + " " + tokens.key(at + 1));
  }

  /** Tells whether brackets or commas already set a token apart, as a function's argument. */
  boolean isSetApart(int at) {
    return tokens.is(tokens.parent(at), "(")
        && !isQuery(tokens.parent(at) + 1)
        && tokens.is(at - 1, "(", ",")
        && tokens.is(at + 1, ")", ",");
  }

  /** Tells whether a query begins here. */
  boolean isQuery(int at) {
    return tokens.is(at, "select", "with", "from", "values");
  }

  /** Tells whether all tokens are one pair of brackets, or one call of a function. */
  boolean isBracketed() {
    boolean isCall = isName(0) && tokens.is(1, "(");
    boolean isCast = tokens.is(0, "cast") && tokens.is(1, "(");
    int open = isCall || isCast ? 1 : 0;
    return tokens.is(open, "(") && tokens.partner(open) == tokens.size() - 1;
  }

  /** Tells whether all tokens are one operand, which no operator beside it can split. */
  boolean isOperand() {
    int last = 0;
    while (isName(last) && tokens.is(last + 1, ".")) {
      last += 2;
    }
    return isBracketed() || last == tokens.size() - 1;
  }

  boolean isName(int at) {
    return !tokens.name(at).isEmpty() && !SqlWords.RESERVED.contains(tokens.key(at));
  }

  /** Returns the SELECT of which these tokens are a whole column without an alias, or -1. */
  int selectOfUnnamed(int first, int last) {
    if (!tokens.is(
        last + 1,
        "",
        ",",
        ")",
        ";",
        "from",
        "where",
        "group",
        "having",
        "qualify",
        "window",
        "order",
        "limit",
        "union",
        "except",
        "intersect")) {
      return -1;
    }
    int before = first - 1;
    if (tokens.is(before, ",")) {
      while (before > tokens.parent(first) && !startsClause(before)) {
        before = tokens.is(before, ")", "]", "}") ? tokens.partner(before) - 1 : before - 1;
      }
    } else if (tokens.is(before, "distinct", "all")) {
      before--;
    } else if (tokens.is(before, ")") && endsDistinctOn(before)) {
      before = tokens.partner(before) - 3;
    }
    return tokens.is(before, "select") ? before : -1;
  }

  private boolean startsClause(int at) {
    return tokens.is(at, "select", "from", "by", "values")
        && !tokens.is(at - 1, ".", "as", "distinct");
  }

  /**
   * Returns the opening bracket of a call, the commas between its arguments, and the closing one.
   */
  List<Integer> separators(int open) {
    List<Integer> found = new ArrayList<>(List.of(open));
    int close = tokens.partner(open);
    for (int at = open + 1; at < close; at = Math.max(at, tokens.partner(at)) + 1) {
      if (tokens.is(at, ",")) {
        found.add(at);
      }
    }
    if (close > open + 1) {
      found.add(close);
    }
    return found;
  }
}
