package dev.weir.api;

import static dev.weir.api.Expect.between;
import static dev.weir.api.Expect.holds;
import static dev.weir.api.Expect.matches;
import static dev.weir.api.Expect.notNull;
import static dev.weir.api.Expect.oneOf;
import static dev.weir.api.Expect.references;
import static dev.weir.api.Expect.rowCount;
import static dev.weir.api.Expect.that;
import static dev.weir.api.Expect.unique;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.core.diff.DiffOptions;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.RowCounts;
import dev.weir.core.result.Status;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibraryTest {
  @TempDir Path folder;

  private Path file(String name, String text) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    return Files.writeString(folder.resolve(name), text);
  }

  private Path orders() throws IOException {
    return file(
        "orders.csv",
        """
        id,customer,day,amount,email
        1,7,2026-01-01,5.00,ann@x.org
        2,8,2026-01-02,-1.00,bob
        2,9,2026-02-01,3.50,
        """);
  }

  @Test
  void suiteInCodeGivesTypedResults() throws IOException {
    Suite suite =
        Suite.named("orders")
            .column("id", "bigint", notNull(), unique().warn())
            .column("customer", references("customers.id").mostly(0.5), oneOf(7, 8, 9))
            .column("day", between(LocalDate.of(2026, 1, 1), null))
            .column(
                "amount",
                between(0.01, null).quarantine().maxFailures(1),
                that("sum", Map.of("min", 8)))
            .check(
                rowCount(2, 2),
                unique("id", "day"),
                holds("amount < 5").where("customer = 9").named("small"))
            .build();

    Validation result =
        Weir.check(orders(), suite, Map.of("customers", file("customers.csv", "id\n7\n8\n")))
            .orThrow();

    assertThat(List.of(result.records(), result.accepted(), result.rejected()))
        .containsExactly(3L, 2L, 1L);
    assertThat(result.check("amount_between").status()).isEqualTo(Status.QUARANTINED);
    assertThat(result.check("amount_between").samples().get(0).line()).isEqualTo(3);
    assertThat(result.check("amount_sum").observed()).isEqualTo(new BigDecimal("8.50"));
    assertThat(result.check("customer_references").failedRows()).isEqualTo(1);
    assertThat(result.check("small").rows()).isEqualTo(new RowCounts(1, 0, 0));
    assertThat(result.failures()).isEmpty();
    assertThat(result.toJson())
        .startsWith("{\"table\":\"orders\",\"passed\":true,\"delivered\":3,");
    assertThatThrownBy(() -> result.check("smal")).hasMessageContaining("'small'");
  }

  @Test
  void failureThrowsWithExamplesButNoSensitiveValue() throws IOException {
    Validation result =
        Weir.check(
            orders(),
            Suite.named("orders")
                .column("id", unique())
                .column("email", matches("@"))
                .sensitive("email")
                .build());

    assertThat(result.failures())
        .extracting(CheckResult::name)
        .containsExactly("id_unique", "email_matches");
    assertThatThrownBy(result::orThrow)
        .isInstanceOfSatisfying(
            ValidationException.class, e -> assertThat(e.validation()).isSameAs(result))
        .hasMessageContaining("failed id_unique: id must be unique; 2 of 3 rows failed")
        .hasMessageContaining("line 4: {\"id\":2}")
        .hasMessageNotContaining("bob");
  }

  @Test
  void checkThatCannotRunDoesNotPass() throws IOException {
    assertThat(
            Weir.check(
                    orders(),
                    Suite.parse("orders", "checks: [{holds: 'email::int > 0', on_fail: warn}]"))
                .passed())
        .isFalse();
  }

  @Test
  void wrongSuiteIsRefusedWhenItIsMade() {
    assertThatThrownBy(() -> Suite.named("orders").column("id", that("uniq")).build())
        .hasMessageContaining("the suite orders: unknown check 'uniq'");
    assertThatThrownBy(() -> Suite.named("orders").build()).hasMessageContaining("has no checks");
  }

  @Test
  void contractOfAProjectLoadsWithItsDefinitionsAndWithoutItsSource() throws IOException {
    file("shop/weir.yml", "define: {positive: {holds: '{column} > 0'}}");
    Path contract =
        file("shop/tables/orders.yml", "from: {elsewhere: x}\nchecks: [positive: amount]");

    assertThat(Weir.check(orders(), Suite.load(contract)).check("amount_positive").failedRows())
        .isEqualTo(1);
  }

  @Test
  void theLibraryAssertsOnFiles() throws IOException {
    Path expected = file("a.csv", "id,v\n1,2.5\n");
    Path actual = file("b.jsonl", "{\"v\": 2.51, \"id\": 1}\n");

    Weir.assertSameData(expected, actual, DiffOptions.DEFAULT.within(0, 0.01));
    assertThatThrownBy(() -> Weir.assertSameData(expected, actual, DiffOptions.DEFAULT.byKey("id")))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("id=1: v 2.50 -> 2.51");
  }

  @Test
  void aWaiverWarnsUntilItsDayIsOver() throws IOException {
    for (int year : List.of(2999, 2020)) {
      Suite suite =
          Suite.named("orders")
              .column("amount", between(0, null).warnUntil(LocalDate.of(year, 1, 1)))
              .build();
      assertThat(Weir.check(orders(), suite).check("amount_between").status())
          .isEqualTo(year == 2999 ? Status.WARNED : Status.FAILED);
    }
  }
}
