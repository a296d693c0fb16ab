package dev.weir.pipeline.fingerprint;

import static java.util.Objects.requireNonNull;

import dev.weir.core.builtin.KeyChecks;
import dev.weir.core.check.Check;
import dev.weir.core.contract.Contract;
import dev.weir.core.engine.Engine;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Outcome;
import dev.weir.core.result.Status;
import dev.weir.core.result.Verdict;
import dev.weir.lake.Lake;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.InputFingerprint;
import dev.weir.lake.catalog.TableState;
import dev.weir.lake.store.FileHashes;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Works out the fingerprints of a table in a lake of stored format 1, which kept none. What was
 * current by its rules stays current, unless the last verdict shows that a check has been edited
 * since.
 */
record Format1Fingerprints(
    FingerprintTracker fingerprints, Lake lake, Engine engine, TableState table) {
  private static final int RECENT = 10;

  Map<String, InputFingerprint> of(Contract contract) {
    return contract.isProduct() ? ofProduct(contract) : ofDelivered(contract);
  }

  private Map<String, InputFingerprint> ofProduct(Contract product) {
    Verdict verdict =
        lake.history().builds(table.name(), RECENT).stream()
            .filter(build -> Objects.equals(build.release(), table.release()))
            .map(Outcome::verdict)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(Verdict.of(List.of()));
    InputFingerprint fingerprint =
        fingerprints.built(
            product,
            verdict,
            other -> Math.min(fingerprints.published().of(other), table.release()),
            Instant.parse(lake.history().publishedAt(table.release())));
    String text = product.definition() + fingerprints.sensitiveInputs(product);
    boolean isSame =
        HexFormat.of()
                .formatHex(FileHashes.sha256().digest(text.getBytes(StandardCharsets.UTF_8)))
                .equals(table.definition())
            && (verdict.checks().isEmpty()
                || product.checks().stream().allMatch(check -> isJudged(check, verdict.checks())));
    return Map.of(
        FingerprintTracker.BUILD, isSame ? fingerprint : InputFingerprint.of("", Map.of()));
  }

  private Map<String, InputFingerprint> ofDelivered(Contract contract) {
    Comparator<Delivery> byRelease = Comparator.comparing(each -> requireNonNull(each.release()));
    List<CheckResult> results =
        lake.deliveries().published(table.name()).stream()
            .sorted(byRelease.thenComparing(Delivery::id).reversed())
            .limit(RECENT)
            .flatMap(delivery -> lake.history().verdict(delivery).stream())
            .flatMap(verdict -> verdict.checks().stream())
            .toList();
    Map<String, InputFingerprint> found = new TreeMap<>();
    for (Check check : contract.checks()) {
      TableState.Ruling ruling = table.rules().get(check.name());
      if (isJudged(check, results)
          || (ruling != null && ruling.version().equals(check.version()))) {
        InputFingerprint fingerprint =
            fingerprints
                .ofCheck(contract, check, fingerprints.published())
                .withResult(Status.PASSED, "");
        boolean followsClock =
            CheckExtent.of(check, engine) == CheckExtent.TABLE && check.readsClock(engine);
        // Format 1 let another table's change break any check but a reference, and stayed ready.
        boolean followsOthers =
            fingerprint.versions().size() > 1 && check.type() != KeyChecks.REFERENCES;
        found.put(
            check.name(),
            followsClock || followsOthers
                ? fingerprint.validBetween(Instant.EPOCH, Instant.EPOCH)
                : fingerprint);
      }
    }
    return found;
  }

  /** Format 1 gave a check with a suite's {@code now()} a new version each time. */
  private static boolean isJudged(Check check, List<CheckResult> newestFirst) {
    boolean isTimed = check.expectation() != null && check.expectation().timed() != null;
    return Verdict.of(newestFirst)
        .result(check.name())
        .filter(result -> isTimed || check.version().equals(result.version()))
        .isPresent();
  }
}
