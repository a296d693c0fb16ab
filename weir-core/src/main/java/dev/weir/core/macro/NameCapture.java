package dev.weir.core.macro;

import dev.weir.core.sql.SqlTokens;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/**
 * Finds an argument that would change its meaning inside a macro. If the body has {@code (select
 * rate from rates where currency = code)}, the argument {@code currency} would be read as the
 * column of {@code rates}, and the condition would always hold.
 */
record NameCapture(Macro macro) {
  /** Returns what is wrong and what to do, if the body takes one of the argument's names. */
  Optional<String> find(int parameter, SqlTokens argument) {
    SqlTokens body = macro.tokens();
    SqlRoles roles = new SqlRoles(body);
    Set<String> columns = new HashSet<>();
    Set<String> variables = new HashSet<>();
    Set<Integer> seen = new HashSet<>();
    for (int use = 0; use < body.size(); use++) {
      if (macro.parameterAt(use) != parameter
          || (body.is(use - 1, "from", "join")
              && roles.isQuery(body.parent(use) + 1)
              && !body.is(use - 2, "distinct"))) {
        continue;
      }
      int open = use;
      do {
        open = body.parent(open);
        int end = open < 0 ? body.size() : body.partner(open);
        if (seen.add(open) && roles.isQuery(open + 1)) {
          addNames(open + 1, end, columns, variables);
        }
        for (int at = open + 1; at < use; at = Math.max(at, body.partner(at)) + 1) {
          addLambdaVariables(at, variables);
        }
      } while (open >= 0);
    }
    SqlRoles given = new SqlRoles(argument);
    for (int at = 0; at < argument.size() && !(columns.isEmpty() && variables.isEmpty()); at++) {
      String name = argument.name(at);
      boolean isColumn = given.isName(at) && !given.isFixed(at) && !argument.is(at + 1, "(");
      if (given.isQuery(at) && argument.is(at - 1, "(")) {
        at = Math.max(at, argument.partner(at - 1));
      } else if (isColumn && variables.contains(name)) {
        return problem(name, "Choose another name in the macro.");
      } else if (isColumn && columns.contains(name) && !argument.is(at + 1, ".")) {
        return problem(
            name,
            "Write it with its table, as TABLE."
                + name
                + ", or use the parameter outside the macro's query.");
      }
    }
    return Optional.empty();
  }

  private Optional<String> problem(String name, String advice) {
    return Optional.of(
        "the macro %s at %s has its own '%s', which this argument would be taken for. %s"
            .formatted(macro.name(), macro.definition().key().location(), name, advice));
  }

  /** Collects the names in a query, and apart from them the aliases that it gives to tables. */
  private void addNames(int first, int end, Set<String> columns, Set<String> aliases) {
    SqlTokens body = macro.tokens();
    SqlRoles roles = new SqlRoles(body);
    Set<String> tables = new HashSet<>();
    Set<String> qualifiers = new HashSet<>();
    for (int at = first; at < end; at++) {
      if (roles.isName(at) && macro.parameterAt(at) < 0 && !body.is(at + 1, "(")) {
        (body.is(at - 1, "from", "join") ? tables : body.is(at + 1, ".") ? qualifiers : columns)
            .add(body.name(at));
      }
    }
    qualifiers.removeAll(tables);
    aliases.addAll(qualifiers);
  }

  private void addLambdaVariables(int at, Set<String> variables) {
    SqlTokens body = macro.tokens();
    // An arrow before a string takes a member out of JSON.
    int last = Math.max(at, body.partner(at));
    boolean isArrow = body.is(last + 1, "->") && !body.is(last + 2, SqlTokens.Kind.STRING);
    while (body.is(at, "lambda") && last < body.size() && !body.is(last + 1, ":")) {
      last++;
    }
    for (int each = at; each <= last && (isArrow || body.is(at, "lambda")); each++) {
      if (new SqlRoles(body).isName(each) && macro.parameterAt(each) < 0) {
        variables.add(body.name(each));
      }
    }
  }
}
