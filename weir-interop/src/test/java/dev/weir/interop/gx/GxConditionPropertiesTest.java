package dev.weir.interop.gx;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.weir.core.Json;
import dev.weir.core.Scratch;
import dev.weir.interop.SuiteFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Random pandas queries keep the rows that the same logic keeps in Java, where NaN is missing. */
class GxConditionPropertiesTest {
  private static final double[] VALUES = {Double.NaN, -1, 0, 2};
  private static final int ROWS = VALUES.length * VALUES.length;

  /** The precedence is 0 for or, 1 for and, and 2 for all that binds tighter. */
  record Condition(String text, int precedence, IntPredicate keeps) {
    String within(int outer) {
      return precedence < outer ? "(" + text + ")" : text;
    }

    Condition or(String sign, Condition other) {
      return new Condition(text + sign + other.text, 0, keeps.or(other.keeps));
    }

    Condition and(String sign, Condition other) {
      return new Condition(within(1) + sign + other.within(1), 1, keeps.and(other.keeps));
    }

    Condition not(String sign) {
      return new Condition(sign + within(sign.equals("~") ? 3 : 2), 2, keeps.negate());
    }
  }

  private static double value(String operand, int row) {
    double a = VALUES[row / VALUES.length];
    double b = VALUES[row % VALUES.length];
    return switch (operand) {
      case "a" -> a;
      case "b" -> b;
      case "a - b * 2" -> a - b * 2;
      default -> Double.parseDouble(operand);
    };
  }

  private static Condition comparison(String left, String sign, String right) {
    BiPredicate<Double, Double> test =
        switch (sign) {
          case "<" -> (x, y) -> x < y;
          case "<=" -> (x, y) -> x <= y;
          case ">" -> (x, y) -> x > y;
          case ">=" -> (x, y) -> x >= y;
          case "==" -> (x, y) -> x - y == 0;
          default -> (x, y) -> x - y != 0;
        };
    return new Condition(
        left + " " + sign + " " + right, 2, row -> test.test(value(left, row), value(right, row)));
  }

  private static Arbitrary<Condition> conditions(int depth) {
    if (depth == 0) {
      Arbitrary<String> operand = Arbitraries.of("a", "b", "a - b * 2", "-1", "0.5", "2");
      return Combinators.combine(operand, Arbitraries.of("<", "<=", ">", ">=", "==", "!="), operand)
          .as(GxConditionPropertiesTest::comparison);
    }
    Arbitrary<Condition> part = conditions(depth - 1);
    return Arbitraries.oneOf(
        part,
        Combinators.combine(part, Arbitraries.of(" or ", "|"), part).as(Condition::or),
        Combinators.combine(part, Arbitraries.of(" and ", " & "), part).as(Condition::and),
        Combinators.combine(part, Arbitraries.of("not ", "~")).as(Condition::not));
  }

  @Provide
  Arbitrary<List<Condition>> suites() {
    return conditions(3).list().ofSize(20);
  }

  @Property(tries = 10, seed = "7", edgeCases = EdgeCasesMode.NONE)
  void queryKeepsTheRowsThatPandasWould(@ForAll("suites") List<Condition> conditions)
      throws IOException {
    String csv =
        IntStream.range(0, ROWS)
            .mapToObj(row -> row + "," + value("a", row) + "," + value("b", row))
            .collect(Collectors.joining("\n", "id,a,b\n", "\n"))
            .replace("NaN", "")
            .replace(".0", "");
    String suite =
        GxFixture.suite(
            conditions.stream()
                .map(each -> GxConditionsTest.keeping(Json.compact(each.text()), "pandas"))
                .toArray(String[]::new));
    try (Scratch scratch = Scratch.temporary()) {
      SuiteFolder folder = new SuiteFolder(Files.createDirectory(scratch.newFile("check")));
      folder.write("suite.json", suite);
      JsonNode results =
          folder.check(folder.write("data.csv", csv), "suite.json").tree().get("results");

      for (int i = 0; i < conditions.size(); i++) {
        int[] kept = IntStream.range(0, ROWS).filter(conditions.get(i).keeps()).toArray();
        assertThat(results.get(i).at("/result/partial_unexpected_list").toString())
            .as(conditions.get(i).text())
            .isEqualTo(Arrays.toString(kept).replace(" ", ""));
      }
    }
  }
}
