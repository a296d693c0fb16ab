package dev.weir.duckdb;

import static dev.weir.duckdb.CheckFixture.assertRows;
import static dev.weir.duckdb.CheckFixture.only;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.lifecycle.AfterContainer;

class SequencePropertiesTest {
  private static final CheckFixture TRIALS = new CheckFixture();

  @AfterContainer
  static void close() {
    TRIALS.close();
  }

  record Span(String per, Integer from, Integer to) {
    boolean isRange() {
      return from != null && (to == null || from <= to);
    }

    boolean startsBeforeTheEndOf(Span other, boolean inclusive) {
      return other.to == null || from < other.to || (inclusive && from.equals(other.to));
    }
  }

  @Provide
  Arbitrary<List<Span>> spans() {
    return Combinators.combine(
            Arbitraries.of("a", "b", ""),
            Arbitraries.integers().between(-5, 25).injectNull(0.1),
            Arbitraries.integers().between(-2, 4).injectNull(0.07))
        .as(
            (per, from, length) ->
                new Span(
                    per,
                    from,
                    from == null || length == null ? null : Integer.valueOf(from + length)))
        .list()
        .ofMaxSize(12);
  }

  @Provide
  Arbitrary<Integer> steps() {
    return Arbitraries.integers().between(1, 6);
  }

  @Property(tries = 30, seed = "3")
  void theFirstNewRowAfterEachGapFails(
      @ForAll("spans") List<Span> published,
      @ForAll("spans") List<Span> fresh,
      @ForAll("steps") int step) {
    List<Span> all = Stream.concat(published.stream(), fresh.stream()).toList();
    List<Integer> expected = new ArrayList<>();
    for (int i = published.size(); i < all.size(); i++) {
      Span row = all.get(i);
      if (row.from == null || values(all.subList(0, i), row.per).contains(row.from)) {
        continue;
      }
      List<Integer> lower =
          values(all, row.per).stream().filter(value -> value < row.from).toList();
      if (!lower.isEmpty() && lower.stream().allMatch(value -> row.from - value > step)) {
        expected.add(i - published.size() + 2);
      }
    }
    verify("no_gaps: {column: a, per: p, step: " + step + "}", published, fresh, expected);
  }

  private static List<Integer> values(List<Span> rows, String per) {
    return rows.stream()
        .filter(row -> row.per.equals(per))
        .map(Span::from)
        .filter(Objects::nonNull)
        .toList();
  }

  @Property(tries = 30, seed = "4")
  void everyNewRangeThatMeetsAnotherFails(
      @ForAll("spans") List<Span> published,
      @ForAll("spans") List<Span> fresh,
      @ForAll boolean inclusive) {
    List<Span> all = Stream.concat(published.stream(), fresh.stream()).toList();
    List<Integer> expected = new ArrayList<>();
    for (int i = published.size(); i < all.size(); i++) {
      Span row = all.get(i);
      boolean fails = row.from != null && !row.isRange();
      for (int j = 0; j < all.size(); j++) {
        Span other = all.get(j);
        fails |=
            i != j
                && row.isRange()
                && other.isRange()
                && row.per.equals(other.per)
                && row.startsBeforeTheEndOf(other, inclusive)
                && other.startsBeforeTheEndOf(row, inclusive);
      }
      if (fails) {
        expected.add(i - published.size() + 2);
      }
    }
    verify(
        "no_overlaps: {from: a, to: b, per: p, inclusive: " + inclusive + "}",
        published,
        fresh,
        expected);
  }

  private static void verify(
      String check, List<Span> published, List<Span> fresh, List<Integer> expected) {
    String contract =
        "columns: {id: text, p: text, a: int, b: int}\n" + CsvCheckFixture.contractOf(check);
    assertRows(
        only(TRIALS.after(csv(published), contract, csv(fresh))),
        fresh.size(),
        (int) fresh.stream().filter(row -> row.from == null).count(),
        expected.toArray(Integer[]::new));
  }

  private static String csv(List<Span> rows) {
    return rows.stream()
        .map(
            row ->
                ";x,"
                    + row.per
                    + ","
                    + Objects.toString(row.from, "")
                    + ","
                    + Objects.toString(row.to, ""))
        .collect(Collectors.joining("", "id,p,a,b", ""));
  }
}
