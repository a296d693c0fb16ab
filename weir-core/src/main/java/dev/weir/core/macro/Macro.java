package dev.weir.core.macro;

import dev.weir.core.WeirException;
import dev.weir.core.config.Node;
import dev.weir.core.config.SourceText;
import dev.weir.core.sql.SqlTokens;
import dev.weir.core.sql.SqlTokens.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * Holds one entry of {@code macros}, such as {@code dollars(cents): cents / 100.0}.
 *
 * @param name in lower case, as are the parameters
 */
record Macro(
    String name,
    List<String> parameters,
    Node.Entry definition,
    SourceText body,
    SqlTokens tokens) {
  static Macro read(Node.Entry entry) {
    Node key = entry.key();
    SqlTokens head = SqlTokens.of(entry.name());
    int last = head.size() - 1;
    boolean isWellFormed =
        head.is(0, Kind.WORD) && head.is(1, "(") && head.is(last, ")") && !head.is(last - 1, ",");
    List<String> parameters = new ArrayList<>();
    for (int at = 2; at < last; at += 2) {
      isWellFormed &= head.is(at, Kind.WORD) && (head.is(at + 1, ",") || at + 1 == last);
      parameters.add(head.key(at));
    }
    if (!isWellFormed) {
      throw key.expected(
          "a macro's name and parameters, such as dollars(cents) or is_paid(), on a line of their"
              + " own");
    }
    String name = head.key(0);
    if (SqlWords.RESERVED.contains(name) || SqlWords.isFunction(name)) {
      throw key.error(
          "'%s' is already a function or a keyword of SQL. Give the macro another name, such as"
              + " my_%<s.",
          name);
    }
    for (String parameter : parameters) {
      if (SqlWords.RESERVED.contains(parameter)) {
        throw key.error(
            "'%s' is a keyword of SQL. Give the parameter another name, such as %<s_value.",
            parameter);
      }
      if (parameters.indexOf(parameter) != parameters.lastIndexOf(parameter)) {
        throw key.error("%s has two parameters named %s. Rename one.", name, parameter);
      }
    }
    Node value = entry.value();
    if (value.isNull() || value.kind() == Node.Kind.LIST || value.kind() == Node.Kind.MAP) {
      throw value.expected("the macro's SQL (in quotes, if it starts with [ or {)");
    }
    SourceText body = value.source();
    Macro macro = new Macro(name, List.copyOf(parameters), entry, body, SqlTokens.of(body.text()));
    JinjaGuard.refuse(value);
    macro.requireOneExpression();
    return macro;
  }

  /** The body goes between brackets, where a list would silently become one struct. */
  private void requireOneExpression() {
    int size = tokens.sizeWithoutEnding();
    if (size == 0) {
      throw definition.value().expected("the macro's SQL");
    }
    if (!tokens.isWellQuoted()) {
      throw error(size - 1, "a quote in the macro " + name + " is not closed.");
    }
    for (int at = 0; at < size; at++) {
      if (tokens.is(at, "(", ")", "[", "]", "{", "}") && tokens.partner(at) < 0) {
        throw error(at, "this bracket in the macro " + name + " has no partner.");
      }
      boolean isList =
          tokens.is(at, ",", "as") && tokens.parent(at) < 0 && !new SqlRoles(tokens).isQuery(0);
      if (isList || tokens.is(at, ";")) {
        throw error(
            at,
            "a macro is one expression or one query, without a name of its own. Write a macro for"
                + " each column, and put AS after the call.");
      }
    }
  }

  WeirException error(int token, String message) {
    return definition.value().errorAt(body.placeOf(tokens.get(token).start()), message);
  }

  /** Returns the number of the parameter that a token of the body stands for, or -1. */
  int parameterAt(int token) {
    int index = tokens.is(token, Kind.WORD) ? parameters.indexOf(tokens.key(token)) : -1;
    return index < 0 || new SqlRoles(tokens).isFixed(token) ? -1 : index;
  }

  @Override
  public String toString() {
    return name + "(" + String.join(", ", parameters) + ")";
  }
}
