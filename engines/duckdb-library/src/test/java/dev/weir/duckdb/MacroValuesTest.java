package dev.weir.duckdb;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.Scratch;
import dev.weir.core.config.Node;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.EngineSettings;
import dev.weir.core.engine.Row;
import dev.weir.core.macro.Macros;
import dev.weir.core.sql.Relation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntBinaryOperator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class MacroValuesTest {
  private static final EngineSession SESSION = EngineSettings.DEFAULT.open(Scratch::temporary);

  @AfterAll
  static void close() {
    SESSION.close();
  }

  @Test
  void noMacroCanTakeTheNameOfAFunction() {
    String names =
        "select distinct lower(function_name) as f from duckdb_functions() where function_type in"
            + " ('scalar', 'aggregate', 'macro') and regexp_full_match(function_name,"
            + " '[a-zA-Z]\\w*') and function_name not like 'icu_%'";
    List<Row> functions = SESSION.engine().rows(new Relation.UserQuery(names));
    assertThat(functions).hasSizeGreaterThan(500);
    for (Row function : functions) {
      Node setting = Node.of("weir.yml", Map.of(function.get("f") + "(x)", "x"));
      assertThatThrownBy(
              () -> Macros.read(Optional.of(setting)),
              "%s is missing from functions.txt",
              function.get("f"))
          .hasMessageContaining("already a function");
    }
  }

  /** Holds a sum of products, written without brackets, and how to compute it from a and b. */
  private record Formula(String sql, IntBinaryOperator value) {}

  private static Formula formula(Random random, List<Formula> macros, int depth) {
    Formula left = operand(random, macros, depth);
    Formula right = operand(random, macros, depth);
    int sign = random.nextInt(3);
    return new Formula(
        left.sql() + " " + "+-*".charAt(sign) + " " + right.sql(),
        (a, b) -> {
          int x = left.value().applyAsInt(a, b);
          int y = right.value().applyAsInt(a, b);
          return sign == 0
              ? Math.addExact(x, y)
              : sign == 1 ? Math.subtractExact(x, y) : Math.multiplyExact(x, y);
        });
  }

  private static Formula operand(Random random, List<Formula> macros, int depth) {
    if (depth == 0 || macros.isEmpty() || random.nextBoolean()) {
      return List.of(
              new Formula("a", (a, b) -> a),
              new Formula("B", (a, b) -> b),
              new Formula("-1", (a, b) -> -1),
              new Formula("t.a", (a, b) -> 3))
          .get(random.nextInt(4));
    }
    int index = random.nextInt(macros.size());
    IntBinaryOperator body = macros.get(index).value();
    Formula first = formula(random, macros, depth - 1);
    Formula second = operand(random, macros, depth - 1);
    return new Formula(
        "m" + index + "(" + first.sql() + ", " + second.sql() + ")",
        (a, b) -> body.applyAsInt(first.value().applyAsInt(a, b), second.value().applyAsInt(a, b)));
  }

  /** Parameters and columns have the same names, so any mix-up changes the value. */
  @Test
  void aMacroGivesWhatAFunctionWould() {
    Random random = new Random(17);
    for (int round = 0; round < 60; round++) {
      List<Formula> macros = new ArrayList<>();
      Map<String, String> setting = new LinkedHashMap<>();
      for (int i = 0; i < 3; i++) {
        Formula body = formula(random, List.copyOf(macros), 1);
        macros.add(body);
        setting.put("m" + i + "(a, b)", body.sql());
      }
      Formula call = formula(random, macros, 1);
      Node query =
          Node.file("q.sql", "select " + call.sql() + " as v from (select 3 as a, -2 as b) t");
      String sql = Macros.read(Optional.of(Node.of("weir.yml", setting))).expand(query).text();
      Object value = SESSION.engine().rows(new Relation.UserQuery(sql)).get(0).get("v");
      assertThat(value)
          .as("%s with %s", call.sql(), setting)
          .hasToString(String.valueOf(call.value().applyAsInt(3, -2)));
    }
  }
}
