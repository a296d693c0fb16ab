package dev.weir.lake.run;

import dev.weir.core.ExitCode;
import dev.weir.core.Plural;
import dev.weir.core.check.CheckType;
import dev.weir.core.check.Dataset;
import dev.weir.core.check.Ref;
import dev.weir.core.check.Tables;
import dev.weir.core.contract.Contract;
import dev.weir.core.contract.Load;
import dev.weir.core.gate.Batch;
import dev.weir.core.gate.Gate;
import dev.weir.core.gate.Sifting;
import dev.weir.core.result.CheckResult;
import dev.weir.core.result.Verdict;
import dev.weir.core.source.Feed;
import dev.weir.core.sql.Fn;
import dev.weir.core.sql.Position;
import dev.weir.core.sql.Schema;
import dev.weir.core.sql.Sql;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.Manifests;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** Reads deliveries, sifts them, and writes them into their tables' drafts. */
final class Staging {
  private final Context run;
  private final Map<Delivery, Batch> parsed;
  private final Map<String, Redeliveries> redeliveries = new HashMap<>();

  /** Attempts share {@code parsed}, so that no file is read twice. */
  Staging(Context run, Map<Delivery, Batch> parsed) {
    this.run = run;
    this.parsed = parsed;
  }

  /** A delivery that has been read, and the deliveries that it replaces. */
  record Read(Delivery delivery, Batch batch, Redeliveries.Decision decision) {
    /** Whether its checks would only bury the cause of its block. */
    boolean isHopeless(Contract contract) {
      Verdict verdict = batch.unchecked();
      return verdict.failed(Verdict.MANIFEST)
          // Every key would be a duplicate.
          || !decision.findings().isEmpty()
          // Checks on a missing column would fail as if the contract were wrong.
          || (batch.lacksColumnOf(contract) && verdict.blocked())
          // The table's rows cannot be read in these columns.
          || verdict.exitCode() == ExitCode.INVALID;
    }
  }

  Read read(
      Delivery delivery,
      DraftSpellings spellings,
      Schema known,
      Supplier<Optional<Dataset>> table) {
    Contract contract = run.project().contract(delivery.table());
    Batch batch =
        parsed.computeIfAbsent(
            delivery,
            unused -> Storability.checked(run.read(delivery, known, spellings), known, contract));
    // Offsets keep messages from being delivered twice.
    Redeliveries.Decision decision =
        batch.messages() != null
            ? Redeliveries.Decision.NEW
            : earlier(contract).decide(delivery, batch.delivered());
    if (contract.origin() instanceof Feed && !batch.unchecked().blocked()) {
      decision = earlier(contract).decideRows(delivery, batch.data(), table, run.bench().engine());
    }
    List<CheckResult> manifest = manifestFindings(delivery, batch);
    return new Read(
        delivery, batch.with(manifest.isEmpty() ? decision.findings() : manifest), decision);
  }

  /** Sifts it, and writes it unless that blocks it. */
  Sifting stage(Read read, Draft draft, Gate gate, Tables tables) {
    Contract contract = draft.contract();
    long first = draft.withdraw(read.decision().replaced());
    boolean isOfMessages = read.batch().messages() != null;
    boolean ranksEach = isOfMessages && contract.load().mode() == Load.Mode.MERGE;
    long rank = ranksEach ? first - 1 + read.batch().delivered() : first;
    boolean readsTable =
        contract.load().mode() != Load.Mode.APPEND
            || contract.checks().stream()
                .anyMatch(
                    check ->
                        !check.refs(Ref.Code.class).isEmpty()
                            || !check.refs(Ref.Other.class).isEmpty()
                            || check.type().judges() == CheckType.Judges.RELATED_ROWS);
    Sifting sifting =
        gate.sift(
            read.batch(),
            readsTable ? draft.ranked().orElse(null) : null,
            ranksEach
                ? Sql.call(Fn.ADD, Sql.literal(first - 1), Position.VALUE)
                : Sql.literal(rank),
            tables);
    if (!sifting.isBlocked()) {
      draft.spellings().add(read.delivery(), read.batch().spellings());
      draft.add(read.delivery(), rank, run.statedMark(read.delivery()), sifting);
      if (!isOfMessages) {
        earlier(contract).load(read.delivery(), read.decision());
      }
    }
    return sifting;
  }

  private Redeliveries earlier(Contract contract) {
    return redeliveries.computeIfAbsent(
        contract.table(), unused -> new Redeliveries(contract, run.lake()));
  }

  private List<CheckResult> manifestFindings(Delivery delivery, Batch batch) {
    Manifests.Listing listing = run.lake().manifests().of(delivery).orElse(null);
    if (listing == null) {
      return List.of();
    }
    String manifest = listing.manifest().path();
    if (listing.rows() != null && listing.rows() != batch.delivered()) {
      return List.of(
          ManifestComparison.finding(
              delivery.path()
                  + " has "
                  + Plural.of(batch.delivered(), "record")
                  + ", but "
                  + manifest
                  + " says "
                  + Plural.number(listing.rows())));
    }
    boolean isAligned = !run.dependencies().aligning(delivery.table()).isEmpty();
    return isAligned && listing.watermark() != null && run.statedMark(delivery) == null
        ? List.of(
            ManifestComparison.finding(
                "the watermark of "
                    + manifest
                    + " is '"
                    + listing.watermark()
                    + "', which is neither a time such as 2026-03-04T06:00:00Z nor a number"))
        : List.of();
  }
}
