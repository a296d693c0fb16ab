package dev.weir.pipeline.unittest;

import static java.util.Objects.requireNonNull;

import dev.weir.core.check.Literals;
import dev.weir.core.config.Node;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.ContractReader;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a contract's {@code tests}. It is read only when it is run, so that a mistake in it
 * stops no other test and no run.
 *
 * @param given by table
 * @param expect null if the test says nothing of the rows
 * @param fails null if it says nothing of the checks
 * @param now null to take the time from the clock
 */
record UnitTest(
    Node place,
    Map<String, WrittenRows> given,
    @Nullable WrittenRows expect,
    @Nullable List<Node> fails,
    @Nullable Instant now) {

  static UnitTest read(Node test, Contract contract, Set<String> tables) {
    test.allowing(ContractReader.TEST_KEYS);
    if (test.require("name").text().isBlank()) {
      throw test.require("name").expected("a name");
    }
    for (Node.Entry entry : test.entries()) {
      if (entry.value().isNull() && List.of("expect", "fails").contains(entry.name())) {
        throw entry.key().error("'%s' has no value. Write %<s: [] for none.", entry.name());
      }
    }
    Map<String, WrittenRows> given = new LinkedHashMap<>();
    for (Node.Entry entry : test.get("given").map(Node::entries).orElse(List.of())) {
      given.put(entry.key().oneOf("table", tables), WrittenRows.read(entry.key(), entry.value()));
    }
    WrittenRows expect = test.get("expect").map(rows -> WrittenRows.read(rows, rows)).orElse(null);
    List<Node> fails =
        test.get("fails")
            .map(names -> names.kind() == Node.Kind.LIST ? names.items() : List.of(names))
            .orElse(null);
    if (expect == null && fails == null) {
      throw test.error(
          "the test asserts nothing. Add 'expect' with the rows of %s, or 'fails' with the checks"
              + " that must fail.",
          contract.table());
    }
    if (expect == null
        && requireNonNull(fails).isEmpty()
        && contract.checks().isEmpty()
        && contract.columns().isEmpty()
        && contract.load().key().isEmpty()) {
      throw test.error(
          "the test asserts nothing, because %s has no checks that could fail. Add 'expect'.",
          contract.table());
    }
    return new UnitTest(
        test, given, expect, fails, test.get("now").map(UnitTest::moment).orElse(null));
  }

  boolean expects(String column) {
    return expect != null && expect.rows().stream().anyMatch(row -> row.containsKey(column));
  }

  private static Instant moment(Node now) {
    return Literals.time(now.text())
        .orElseThrow(() -> now.expected("a date or a time, such as 2026-03-04T09:00:00Z"))
        .toInstant();
  }
}
