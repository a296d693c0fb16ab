package dev.weir.formats.parquet;

import static dev.weir.core.parquet.ParquetFooter.MAGIC;

import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.engine.Materialized;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ExpectedColumns;
import dev.weir.core.input.FileHead;
import dev.weir.core.input.Format;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.input.Records;
import dev.weir.core.parquet.ParquetFooter;
import dev.weir.formats.typed.TypedPart;
import dev.weir.formats.typed.TypedUnion;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Hands Parquet files to the engine, which reads them itself, once their pages are verified. */
public final class ParquetFormat implements Format {
  private static final int MANY_FILES = 16;
  private static final long SMALL_FILE_BYTES = 256 << 10;

  @Override
  public List<String> extensions() {
    return List.of("parquet", "pq");
  }

  @Override
  public String name() {
    return "Parquet";
  }

  @Override
  public Match match(FileHead head) {
    // A CSV header may start with the same letters. A file that is cut short has a page after them.
    boolean isParquet =
        head.start().startsWith(MAGIC + "\u0015")
            || (head.start().startsWith(MAGIC) && head.end().equals(MAGIC));
    return isParquet ? Match.SIGNATURE : Match.NONE;
  }

  @Override
  public boolean isReadByEngine() {
    return true;
  }

  @Override
  public Records read(List<DataFile> files, ReadOptions options, EngineSession session) {
    Map<Path, String> names = new HashMap<>();
    files.forEach(file -> names.put(file.path().toAbsolutePath(), file.name()));
    try {
      return records(verified(files, session), options.expected(), session, names);
    } catch (EngineException e) {
      if (e.fault() == EngineException.Fault.MACHINE) {
        throw e;
      }
      String message = e.getMessage();
      for (Map.Entry<Path, String> name : names.entrySet()) {
        message = message.replace(name.getKey().toString(), name.getValue());
      }
      throw WeirException.badData(
          e.isDamagedFile()
              ? message
              : "this is not whole Parquet (" + message + "). Have it written or sent again.");
    }
  }

  /** Returns the files, grouped by their layout. */
  private static Collection<List<DeliveredParquet>> verified(
      List<DataFile> files, EngineSession session) {
    Map<ParquetLayout, List<DeliveredParquet>> groups = new LinkedHashMap<>();
    for (int index = 0; index < files.size(); index++) {
      DeliveredParquet file = verified(files.get(index), index, session);
      if (!groups.containsKey(file.layout())) {
        file.layout().verifyNames(file.file());
      }
      groups.computeIfAbsent(file.layout(), unused -> new ArrayList<>()).add(file);
    }
    return groups.values();
  }

  private static DeliveredParquet verified(DataFile file, int index, EngineSession session) {
    try {
      ParquetFooter footer = ParquetFooter.read(file.path());
      ParquetPageVerifier pages = new ParquetPageVerifier(file, footer);
      pages.verifyFooter();
      pages.verifyRowCounts();
      // A cluster's workers verify the pages that they read.
      if (session.engine().cluster().isEmpty()) {
        pages.verifyChecksums();
      }
      return DeliveredParquet.of(file, index, footer);
    } catch (IOException e) {
      throw WeirException.badData(
          "%s is not whole Parquet: its footer is missing, encrypted or damaged. Have it written or"
              + " sent again.",
          file.name());
    }
  }

  private static Records records(
      Collection<List<DeliveredParquet>> groups,
      ExpectedColumns expected,
      EngineSession session,
      Map<Path, String> names) {
    Set<String> notes = new LinkedHashSet<>();
    List<TypedPart> parts = new ArrayList<>();
    long count = 0;
    for (List<DeliveredParquet> group : groups) {
      parts.add(new ParquetGroup(session, group, names).read(expected, notes::add));
      count += group.stream().mapToLong(DeliveredParquet::rows).sum();
    }
    Records records = TypedUnion.of(session, expected, parts, count);
    List<DeliveredParquet> files = groups.stream().flatMap(List::stream).toList();
    if (files.size() >= MANY_FILES
        && files.stream().mapToLong(file -> file.path().toFile().length()).sum()
            < files.size() * SMALL_FILE_BYTES) {
      // Opening them costs more than reading them, and each query would open them again.
      Materialized joined = session.materialize(records.rows());
      records = Records.typed(joined.rows(), records.schema(), joined.count(), records.shapes());
    }
    return records.noting(List.copyOf(notes));
  }
}
