package dev.weir.analysis.profile;

import dev.weir.core.Json;
import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.WeirException;
import dev.weir.core.config.ConfigFile;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.gate.FolderColumns;
import dev.weir.core.gate.InferredBatch;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.FilePattern;
import dev.weir.core.input.Format;
import dev.weir.core.input.Unpacker;
import dev.weir.core.profile.DraftedTable;
import dev.weir.core.sql.Sql;
import dev.weir.core.suggest.ColumnPairing;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;

/**
 * Drafts contracts for all the data in a folder.
 *
 * @param skipped a sentence for each table that could not be read, or only in part
 */
record ProjectDraft(List<DraftedTable> tables, List<String> skipped) {
  private static final String MANIFEST = "manifest.json";
  private static final Pattern NOT_DATA =
      Pattern.compile(
          "(?i)(?:.*/)?(?:node_modules/.*|(?:readme|license|notice|changelog|requirements)[^/]*|manifest\\.json|(?:package|package-lock|tsconfig|datapackage)\\.json|pom\\.xml)|tables/.*");

  /** Finds the files below a folder that could be data. */
  static List<DataFile> dataIn(Path folder) {
    List<String> extensions = Sql.concat(Format.allExtensions(), Unpacker.EXTENSIONS);
    return new FilePattern("**")
        .list(folder, folder.resolve("lake").toAbsolutePath().normalize()).stream()
            .filter(
                file ->
                    extensions.contains(file.extension())
                        && !NOT_DATA.matcher(file.name()).matches())
            .map(file -> FolderColumns.found(file, "**"))
            .toList();
  }

  static ProjectDraft of(EngineSession session, List<DataFile> files) {
    Map<TableFileGroup, TableDraft> drafts = new LinkedHashMap<>();
    List<String> skipped = new ArrayList<>();
    for (TableFileGroup group : TableFileGroup.of(files, few -> areOneTable(session, few))) {
      try {
        TableDraft draft =
            TableDraft.of(session, group.table(), group.files(), UnaryOperator.identity(), true);
        drafts.put(group, draft);
        if (draft.hasTooManyInvalid()) {
          String advice = ". It will be blocked until it is mended, or max_invalid allows them.";
          skipped.add(group.pattern() + " has " + draft.invalidRecords() + advice);
        }
      } catch (WeirException e) {
        skipped.add(
            "no contract for %s: %s Draft one with weir profile, whose options can say how to read it, and --out tables/%s.yml."
                .formatted(group.pattern(), e.getMessage(), group.table()));
      }
    }

    ReferenceSuggester.addTo(List.copyOf(drafts.values()));
    List<DraftedTable> tables = new ArrayList<>();
    drafts.forEach(
        (group, draft) -> {
          // A placeholder matches like *, so it might find another table's files.
          String pattern =
              draft
                  .dated(group.pattern())
                  .filter(
                      dated ->
                          files.stream()
                                  .map(DataFile::name)
                                  .filter(new FilePattern(dated)::matches)
                                  .count()
                              == group.files().size())
                  .orElse(group.pattern());
          boolean isDated = !pattern.equals(group.pattern());
          String contract = draft.contract(pattern, delivery(group, !isDated && !draft.merges()));
          tables.add(
              new DraftedTable(
                  group.table(), pattern, group.files().size(), draft.profile().rows(), contract));
        });
    return new ProjectDraft(tables, skipped);
  }

  /** Compares only the first and the last file, because reading thousands would take long. */
  private static boolean areOneTable(EngineSession session, List<DataFile> files) {
    try {
      List<String> first = header(session, files.get(0));
      List<String> last = header(session, files.get(files.size() - 1));
      List<String> gone = Lists.filter(first, name -> Names.matching(name, last).isEmpty());
      List<String> added = Lists.filter(last, name -> Names.matching(name, first).isEmpty());
      int renamed =
          new ColumnPairing(first, last)
              .pair(gone, added, pair -> pair.evidence() == ColumnPairing.Evidence.NAME)
              .size();
      // Numbered files may be different tables, so one must have all the columns of the other.
      return renamed == Math.min(gone.size(), added.size())
          && (first.size() - gone.size() + renamed) * 2 > Math.max(first.size(), last.size());
    } catch (WeirException unreadable) {
      return false;
    }
  }

  private static List<String> header(EngineSession session, DataFile file) {
    return InferredBatch.records(session, List.of(file)).schema().names();
  }

  private static String delivery(TableFileGroup group, boolean refusesCopies) {
    boolean hasManifests = group.files().stream().allMatch(ProjectDraft::isInManifest);
    return (hasManifests ? "  manifest: " + MANIFEST + "\n" : "")
        + (isInFolders(group.files())
            ? "  delivery: folder  # the parts in a folder are published together\n"
            : "")
        + (refusesCopies && hasTwins(group.files())
            ? "redelivery: replace  # some files are copies of others; each is loaded once\n"
            : "");
  }

  /** Tells whether each folder is marked as whole, or holds the numbered parts of one export. */
  private static boolean isInFolders(List<DataFile> files) {
    Map<String, List<DataFile>> folders =
        Lists.groupBy(files, file -> DataFile.beside(file.name(), ""));
    return folders.values().stream()
            .allMatch(own -> Files.exists(own.get(0).path().resolveSibling("_SUCCESS")))
        || (folders.size() > 1
            && folders.size() < files.size()
            && files.stream().allMatch(file -> DataFile.baseName(file.name()).startsWith("part-")));
  }

  private static boolean isInManifest(DataFile file) {
    Path manifest = file.path().resolveSibling(MANIFEST);
    return Files.isRegularFile(manifest)
        && ConfigFile.read(manifest, manifest.toString())
            .contains(Json.compact(String.valueOf(file.path().getFileName())));
  }

  /** Reads only files that share their size, and compares only those that share a checksum too. */
  private static boolean hasTwins(List<DataFile> files) {
    try {
      for (List<DataFile> sameSize :
          Lists.groupBy(files, file -> file.path().toFile().length()).values()) {
        Map<Long, Path> seen = new HashMap<>();
        for (int at = 0; sameSize.size() > 1 && at < sameSize.size(); at++) {
          Path path = sameSize.get(at).path();
          Path other = seen.put(checksum(path), path);
          if (other != null && Files.mismatch(other, path) < 0) {
            return true;
          }
        }
      }
      return false;
    } catch (IOException e) {
      throw WeirException.cannot("compare the files", e);
    }
  }

  private static long checksum(Path file) throws IOException {
    try (CheckedInputStream in = new CheckedInputStream(Files.newInputStream(file), new CRC32())) {
      in.transferTo(OutputStream.nullOutputStream());
      return in.getChecksum().getValue();
    }
  }
}
