package dev.weir.core.macro;

import dev.weir.core.Lists;
import dev.weir.core.config.SourceText;
import dev.weir.core.sql.SqlTokens;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;

/**
 * Finds an argument that would change its meaning inside a macro. If the body has {@code (select
 * rate from rates where currency = code)}, the argument {@code currency} would be read as the
 * column of {@code rates}, and the condition would always hold.
 */
final class NameCapture {
  private final Macro macro;
  // These are the names that the body's queries and lambdas have around the parameter.
  private final Set<String> columns = new HashSet<>();
  private final Set<String> variables = new HashSet<>();
  private final Set<String> tables = new TreeSet<>();

  NameCapture(Macro macro, int parameter) {
    this.macro = macro;
    SqlTokens body = macro.tokens();
    SqlRoles roles = new SqlRoles(body);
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
          addNames(open + 1, end);
        }
        for (int at = open + 1; at < use; at = Math.max(at, body.partner(at)) + 1) {
          addLambdaVariables(at);
        }
      } while (open >= 0);
    }
  }

  /** Returns what is wrong and what to do, if the body takes one of the argument's names. */
  Optional<String> find(SqlTokens argument) {
    for (int at : namesIn(argument)) {
      String name = argument.name(at);
      if (variables.contains(name)) {
        return problem(name, "Choose another name in the macro.");
      }
      if (columns.contains(name) && !argument.is(at + 1, ".")) {
        return problem(
            name,
            "Write it with its table, as TABLE."
                + name
                + ", or use the parameter outside the macro's query.");
      }
    }
    return Optional.empty();
  }

  /** Lists the names that can be judged only once the columns of the body's tables are known. */
  List<SourceText.PassedColumn> passed(SqlTokens argument, Supplier<SourceText.Place> place) {
    List<SourceText.PassedColumn> passed = new ArrayList<>();
    for (int at : Lists.filter(namesIn(argument), each -> !argument.is(each + 1, "."))) {
      tables.forEach(
          table ->
              passed.add(
                  new SourceText.PassedColumn(
                      argument.name(at), table, macro.name(), place.get())));
    }
    return passed;
  }

  /** Finds the columns and tables that an argument names outside its own queries. */
  private List<Integer> namesIn(SqlTokens argument) {
    List<Integer> names = new ArrayList<>();
    SqlRoles roles = new SqlRoles(argument);
    boolean hasNames = !(columns.isEmpty() && variables.isEmpty() && tables.isEmpty());
    for (int at = 0; hasNames && at < argument.size(); at++) {
      if (roles.isQuery(at) && argument.is(at - 1, "(")) {
        at = Math.max(at, argument.partner(at - 1));
      } else if (roles.isName(at) && !roles.isFixed(at) && !argument.is(at + 1, "(")) {
        names.add(at);
      }
    }
    return names;
  }

  private Optional<String> problem(String name, String advice) {
    return Optional.of(
        "the macro %s at %s has its own '%s', which this argument would be taken for. %s"
            .formatted(macro.name(), macro.definition().key().location(), name, advice));
  }

  /** Collects the names in a query, and apart from them the aliases that it gives to tables. */
  private void addNames(int first, int end) {
    SqlTokens body = macro.tokens();
    SqlRoles roles = new SqlRoles(body);
    Set<String> qualifiers = new HashSet<>();
    for (int at = first; at < end; at++) {
      if (roles.isName(at) && macro.parameterAt(at) < 0 && !body.is(at + 1, "(")) {
        (body.is(at - 1, "from", "join") ? tables : body.is(at + 1, ".") ? qualifiers : columns)
            .add(body.name(at));
        if (body.is(at - 1, ",") && !body.is(at + 1, ".")) {
          // It may be a further table of FROM, and does no harm here if it is a column.
          tables.add(body.name(at));
        }
      }
    }
    qualifiers.removeAll(tables);
    variables.addAll(qualifiers);
  }

  private void addLambdaVariables(int at) {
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
