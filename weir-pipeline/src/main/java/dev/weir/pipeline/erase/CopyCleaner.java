package dev.weir.pipeline.erase;

import dev.weir.core.ExitCode;
import dev.weir.core.Plural;
import dev.weir.core.WeirException;
import dev.weir.core.gate.Batch;
import dev.weir.core.input.DataFile;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Looks for erased values in copies that lose no record. A value may stand in a title, a comment,
 * another sheet, or a column that the copy's table ignores.
 */
record CopyCleaner(LakeView view, CopyRewriter rewriter, ValueFinder values, List<String> notes) {
  /** These formats compress their values, so only reading them tells what they hold. */
  private static final Set<String> COMPRESSED = Set.of("parquet", "pq", "avro", "orc");

  /** Returns a new copy if the delivery needs one, and notes what it cannot reach. */
  Optional<CopyRewriter.Rewritten> clean(Delivery delivery, ByteSearch search, boolean isShared) {
    DeliveryReader reader = new DeliveryReader(view);
    boolean isFound = search.finds(view.lake().raw().file(delivery).path());
    List<DataFile> files;
    Batch batch;
    try {
      files = reader.ownFiles(delivery);
      isFound = isFound || files.stream().anyMatch(file -> search.finds(file.path()));
      boolean isOpaque =
          files.stream().anyMatch(it -> it.isErased() || COMPRESSED.contains(it.extension()));
      if (!isFound && !isShared && (!isOpaque || values.isEmpty())) {
        return Optional.empty();
      }
      batch = reader.readAlone(delivery);
    } catch (WeirException e) {
      if (e.exitCode() == ExitCode.COULD_NOT_RUN) {
        throw e;
      }
      Optional<CopyRewriter.Rewritten> lines =
          isFound ? rewriter.rewriteLines(delivery, reader, search) : Optional.empty();
      if (lines.isEmpty() && (isFound || isShared)) {
        notes.add(
            "%s: %s cannot be read, and its copy %s still holds erased values."
                .formatted(delivery.table(), delivery, delivery.raw()));
      }
      return lines;
    }
    long mentions = rewriter.mentions(batch.records(), values);
    boolean hasOnlyRecords = view.contract(delivery.table()).origin().asSource().isEmpty();
    if (hasOnlyRecords || (mentions == 0 && (delivery.hasErasedCopy() || !(isFound || isShared)))) {
      note(delivery, Math.max(mentions, hasOnlyRecords && isFound ? 1 : 0));
      return Optional.empty();
    }
    CopyRewriter.Rewritten copy = rewriter.rewrite(delivery, reader, batch, new long[0], values);
    note(delivery, copy.mentions());
    return Optional.of(copy);
  }

  void note(Delivery delivery, long mentions) {
    if (mentions > 0) {
      notes.add(
          "%s: an erased value is still in %s of %s, which the condition did not match."
              .formatted(delivery.table(), Plural.of(mentions, "other record"), delivery));
    }
  }

  ByteSearch searchOf(String table) {
    return new ByteSearch(values, view.contract(table).origin().readOptions().encoding());
  }

  /** Cleans the copies that other tables keep of the same files, such as a workbook of several. */
  List<CopyRewriter.Rewritten> cleanShared(Collection<Delivery> changed, Set<Long> done) {
    List<CopyRewriter.Rewritten> copies = new ArrayList<>();
    Map<String, Set<String>> tablesByHash = new HashMap<>();
    changed.forEach(
        it -> tablesByHash.computeIfAbsent(it.sha256(), unused -> new HashSet<>()).add(it.table()));
    for (Delivery other : view.lake().deliveries().all()) {
      Set<String> tables = tablesByHash.get(other.sha256());
      if (tables == null || tables.contains(other.table()) || done.contains(other.id())) {
        continue;
      }
      if (view.project().contracts().containsKey(other.table())) {
        clean(other, searchOf(other.table()), true).ifPresent(copies::add);
      } else {
        notes.add(
            "%s has no contract, and keeps the same file as %s. Erase from that table too."
                .formatted(other.table(), other.raw()));
      }
    }
    return copies;
  }
}
