package dev.weir.pipeline.readmit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Json;
import dev.weir.core.WeirException;
import dev.weir.core.project.Project;
import dev.weir.core.result.Decision;
import dev.weir.core.result.ReadmitResult;
import dev.weir.core.result.RunResult;
import dev.weir.core.settings.Operator;
import dev.weir.lake.Lake;
import dev.weir.lake.RawStore;
import dev.weir.lake.store.FileHashes;
import dev.weir.lake.store.RawCopy;
import dev.weir.pipeline.cache.BlockedTableCache;
import dev.weir.pipeline.collect.Collector;
import dev.weir.pipeline.evaluate.Evaluator;
import dev.weir.pipeline.evaluate.delivery.ReadmissionTally;
import dev.weir.pipeline.plan.Readmission;
import dev.weir.pipeline.plan.RunPlan;
import dev.weir.pipeline.publish.Candidate;
import dev.weir.pipeline.publish.Publisher;
import dev.weir.pipeline.publish.StagedRelease;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeSnapshotReader;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.readmit.sheet.SavedSheet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Does {@code weir readmit} on a locked lake. It reads the corrections, has them planned and
 * evaluated, and publishes them with their entry and their decision.
 */
public record Readmit(LakeView view, Publisher publisher, Request request) {
  private static final String LISTING = "readmission.json";

  /**
   * What an operator asks for.
   *
   * @param file null to judge the records as they are
   */
  public record Request(String table, @Nullable Path file, Operator operator) {
    /** Refuses a request that no lake could serve, before any waits for its lock. */
    public void verify(Project project) {
      if (project.require(table).isProduct()) {
        throw WeirException.invalid(
            "%s is a product, so it has no deliveries. Correct the tables that it is built from.",
            table);
      }
      if (file != null && !Files.isRegularFile(file)) {
        throw WeirException.invalid(
            "There is no file %s. To write one: weir rows %s --format csv", file, table);
      }
    }
  }

  public ReadmitResult execute() {
    String table = request.table();
    Lake lake = view.lake();
    DeliveryReader reader = new DeliveryReader(view);
    Path file = request.file();
    // The copy is what is read, so that the lake keeps exactly what it has judged.
    Path copy = file == null ? null : copyOf(file);
    Corrections corrections =
        file == null || copy == null
            ? Corrections.none(view, table)
            : read(reader, copy, file.toString());
    long number = lake.deliveries().nextNumber();
    BlockedTableCache cache = new BlockedTableCache(lake.clock());
    RunPlan plan =
        LakeSnapshotReader.planner(
                view, reader, Collector.lastFound(view.project(), lake), Set.of(), cache)
            .planReadmission(table, number, corrections.readmission());
    List<ReadmissionTally> tallies = new ArrayList<>();
    Candidate candidate = new Evaluator(view, reader, cache, plan).evaluate(tallies::add);
    ReadmissionTally tally = tallies.isEmpty() ? ReadmissionTally.NONE : tallies.get(0);
    StagedRelease release = candidate.release();
    boolean isKept =
        release != null && release.loads().stream().anyMatch(load -> load.delivery() == number);
    RunResult run =
        isKept
            ? publish(candidate, number, corrections.readmission(), copy, tally)
            : publisher.preview(candidate, view.project());
    List<String> notices = new ArrayList<>(corrections.notices());
    if (tally.unread() > 0) {
      notices.add(QuarantineSheet.unreadNotice(tally.unread(), ""));
    }
    return new ReadmitResult(
        table,
        isKept ? number : null,
        isKept ? tally.admitted() : 0,
        isKept ? tally.superseded() : 0,
        tally.waiting() + tally.failing() + tally.unread(),
        isKept ? corrections.changes() : List.of(),
        tally.examples(),
        run.withNotices(notices));
  }

  private Path copyOf(Path file) {
    Path copy = view.session().scratch().newFile("corrections");
    try {
      if (Files.size(file) > SavedSheet.MOST_BYTES) {
        throw WeirException.invalid(
            "%s is larger than %s MiB. Remove the rows that you have not corrected, or split it.",
            file, SavedSheet.MOST_BYTES >> 20);
      }
      return Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING);
    } catch (IOException e) {
      throw WeirException.cannot("read " + file, e);
    }
  }

  private Corrections read(DeliveryReader reader, Path copy, String name) {
    String sha256 = FileHashes.digest(copy, "SHA-256");
    boolean isRepeated =
        reader.readmissions(request.table()).entries().stream()
            .anyMatch(entry -> entry.delivery().sha256().equals(sha256));
    SavedSheet saved = SavedSheet.read(copy, name, view.session());
    return new CorrectionReader(view, reader, view.contract(request.table()), saved, name)
        .read(isRepeated);
  }

  private RunResult publish(
      Candidate candidate,
      long number,
      Readmission readmission,
      @Nullable Path copy,
      ReadmissionTally tally) {
    String table = request.table();
    RawCopy listing =
        keep(
            LISTING,
            out -> {
              out.write(Json.compact(readmission).getBytes(UTF_8));
              return true;
            });
    Path file = request.file();
    String path = file == null ? LISTING : String.valueOf(file.getFileName());
    RawCopy raw = copy == null ? listing : keep(path, out -> Files.copy(copy, out) >= 0);
    Decision decision =
        request
            .operator()
            .decides(Decision.Kind.READMIT, table, number, tally.sentence())
            .withTerms(listing.path());
    return publisher.publish(
        candidate.deciding(List.of(decision)),
        view.project(),
        outcome -> true,
        () -> view.lake().deliveries().addReadmission(table, path, raw, tally.sentence()));
  }

  private RawCopy keep(String name, RawStore.Bytes bytes) {
    return view.lake().raw().keep(request.table(), name, bytes, view.session()).orElseThrow();
  }
}
