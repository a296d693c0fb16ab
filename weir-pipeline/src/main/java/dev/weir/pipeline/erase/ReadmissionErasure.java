package dev.weir.pipeline.erase;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.gate.RecordEdits;
import dev.weir.core.input.DataFile;
import dev.weir.core.result.Decision;
import dev.weir.core.sql.Position;
import dev.weir.lake.Lake;
import dev.weir.lake.RawStore;
import dev.weir.lake.catalog.Delivery;
import dev.weir.pipeline.plan.Readmission;
import dev.weir.pipeline.read.DeliveryReader;
import dev.weir.pipeline.read.LakeView;
import dev.weir.pipeline.read.ReadmissionLog;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;

/** Takes erased records out of what {@code weir readmit} has kept: its listing, and its sheet. */
record ReadmissionErasure(LakeView view, ErasedRecords erased) {
  /** Writes the new listings, and returns what the catalog must then record. */
  List<Runnable> prepare() {
    List<Runnable> changes = new ArrayList<>();
    Lake lake = view.lake();
    String table = erased.contract().table();
    ByteSearch search = new ByteSearch(new ValueFinder(erased.values()), null);
    for (Decision decision : lake.decisions().all()) {
      if (decision.kind() != Decision.Kind.READMIT || !table.equals(decision.table())) {
        continue;
      }
      Delivery entry = lake.deliveries().byId(requireNonNull(decision.delivery()));
      Readmission old = ReadmissionLog.read(lake.raw().resolve(decision.terms()));
      Readmission rest =
          new Readmission(
              old.at(), old.parts().stream().flatMap(part -> remaining(part).stream()).toList());
      boolean hasSheet = !entry.raw().equals(decision.terms());
      if (!rest.equals(old) || (hasSheet && search.finds(lake.raw().file(entry).path()))) {
        RawStore.Bytes bytes =
            out -> {
              out.write(Json.compact(rest).getBytes(UTF_8));
              return true;
            };
        String name = DataFile.baseName(decision.terms());
        String listing = lake.raw().keep(table, name, bytes, view.session()).orElseThrow().path();
        // A replay reads only the listing, so that also takes the place of the sheet.
        changes.add(() -> lake.erasures().setListing(entry.id(), listing));
        changes.add(() -> lake.erasures().replace(entry, listing, 0));
      }
    }
    return changes;
  }

  private Optional<Readmission.Part> remaining(Readmission.Part part) {
    if (part.positions() == null) {
      return Optional.of(part);
    }
    LongPredicate isErased = erasedFrom(view.lake().deliveries().byId(part.delivery()));
    List<Long> positions = Lists.filter(part.positions(), position -> !isErased.test(position));
    RecordEdits edits =
        new RecordEdits(
            Lists.filter(part.edits().cells(), cell -> !isErased.test(cell.position())));
    return positions.isEmpty()
        ? Optional.empty()
        : Optional.of(new Readmission.Part(part.delivery(), positions, edits));
  }

  /** A position in a folder or a snapshot counts the files that are loaded before its own. */
  private LongPredicate erasedFrom(Delivery loaded) {
    DeliveryReader reader = new DeliveryReader(view);
    Set<Long> own = Set.copyOf(Lists.map(reader.loadedWith(loaded), Delivery::id));
    Map<Integer, Integer> alone = new HashMap<>();
    Map<Integer, long[]> gone = new HashMap<>();
    erased
        .positions()
        .forEach(
            (file, positions) -> {
              if (own.contains(file.id())) {
                List<String> together = Lists.map(reader.loadedFiles(loaded), DataFile::name);
                List<DataFile> entries = reader.ownFiles(file);
                for (int i = 0; i < entries.size(); i++) {
                  alone.put(together.indexOf(entries.get(i).name()), i);
                  gone.put(together.indexOf(entries.get(i).name()), positions);
                }
              }
            });
    return position -> {
      int index = Position.fileIndex(position);
      long inOwnFile =
          Position.of(alone.getOrDefault(index, 0), position % Position.LINES_PER_FILE);
      return Arrays.binarySearch(gone.getOrDefault(index, new long[0]), inOwnFile) >= 0;
    };
  }
}
