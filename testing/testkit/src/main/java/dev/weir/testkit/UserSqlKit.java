package dev.weir.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.core.Lists;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests that an engine runs expanded macros, and says where in users' SQL an error lies. */
public interface UserSqlKit {
  EngineSession open();

  /** Returns what a contract finds in one record, or its error. */
  private List<String> findings(String yaml) {
    String macros =
        "dollars(cents): cents / 100.0\nbroken(x): x +\n  nope\nnumber(x): 1 + cast(x as int)";
    Contract contract = ReferenceEngine.withMacros(macros, yaml);
    try (EngineSession session = open()) {
      Verdict verdict =
          EngineUnderTest.checkFiles(
              session, ReferenceEngine.csv("a,s\n200,x"), contract, Map.of());
      return Lists.map(
          verdict.checks(), check -> check.status() == Status.PASSED ? "passed" : check.finding());
    } catch (WeirException e) {
      return List.of(e.getMessage());
    }
  }

  @Test
  default void macrosRunAndErrorsPointAtTheirPlace() {
    List<String> found =
        findings(
            """
            checks:
              - holds: 6 / dollars(a + 100) = 2 and s <> 'dollars(a)'
              - sql: select * from (select dollars(a) from {batch}) q where dollars_a <> 2
              - sql: |
                  select 'é😀' as e, dollars(a) as d
                  from {batch} where 'é😀' = nope;
              - holds: >
                  dollars(a) > 0 and
                  broken(a) > 0
              - holds: "dollars(a) > 0 and
                  dollars(nope) > 0"
              - holds: a > 0 and
                  'é😀' = s or number(s) > 0
              - sql: select a from {batch}
                where: a > nope
            """);
    assertThat(Lists.map(found, each -> each.replaceFirst(": (the SQL|[A-Z]).*", "")))
        .containsSubsequence(
            "passed",
            "passed",
            "t.yml:6:33",
            "weir.yml:3:3: in the macro broken, called at t.yml:9:7",
            "t.yml:11:15",
            "weir.yml:4:16: in the macro number, called at t.yml:13:19",
            "t.yml:15:16");
  }

  @Test
  default void aSyntaxErrorPointsAtItsPlace() {
    assertThat(
            findings(
"""
checks:
  - sql: |
      select dollars(a)
      from {batch} where 'é😀' = 1 1
      order by 1
"""))
        .anyMatch(finding -> finding.startsWith("t.yml:4:35: the SQL is wrong"));
  }

  @Test
  default void anErrorInComputePointsAtItsPlace() {
    assertThat(
            findings(
"""
columns:
  a: int
  s: text
  b:
    type: int
    compute: |
      1 +
      broken(a)
"""))
        .anyMatch(
            finding ->
                finding.startsWith(
                    "weir.yml:3:3: in the macro broken, called at t.yml:8:7: the SQL is wrong"));
  }
}
