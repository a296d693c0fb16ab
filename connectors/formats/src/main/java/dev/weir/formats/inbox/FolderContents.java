package dev.weir.formats.inbox;

import static java.util.Objects.requireNonNull;

import dev.weir.core.NaturalOrder;
import dev.weir.core.WeirException;
import dev.weir.core.input.FilePattern;
import dev.weir.core.input.LakeFolders;
import dev.weir.core.origin.Source;
import dev.weir.core.settings.Settings;
import dev.weir.core.store.ObjectStore;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What a delivery's folder holds at one moment.
 *
 * @param files those that the table takes
 * @param work when each file or folder that shows a writer at work was last written, by its path
 * @param changed when anything in it last came, went or changed, even if a copy kept its old times
 */
record FolderContents(
    List<Source.Arrival> files,
    Optional<Source.Arrival> marker,
    Map<String, Instant> work,
    Instant changed) {
  /** Matches what Hadoop, Spark, Hive, Flink, rsync, browsers and FTP clients write first. */
  private static final Pattern WORK =
      Pattern.compile(
          "(?i)_temporary|\\.(spark|hive)-staging.*|\\.temp-beam.*|\\..*\\.inprogress.*|_started_\\d+"
              + "|.*\\.(tmp|part|partial|filepart|crdownload|_copying_)|\\.[^.].*\\.[a-z]+\\.[a-z0-9]{6}");

  /** This ends the walk if a link leads back to a folder above. */
  private static final int DEEPEST = 16;

  static FolderContents of(FileSource source, Settings project, String folder) {
    FolderLayout layout = requireNonNull(source.folders());
    List<Source.Arrival> files = new ArrayList<>();
    Map<String, Instant> work = new TreeMap<>();
    Map<String, InboxFile> all = list(source, project, folder);
    all.forEach(
        (path, file) -> {
          Optional<String> unfinished = unfinishedStep(folder, path);
          if (unfinished.isPresent()) {
            boolean isCommitted = all.containsKey(path.replace("_started_", "_committed_"));
            if (layout.folderOf(unfinished.get()).equals(folder)
                && !(path.contains("_started_") && isCommitted)) {
              work.merge(unfinished.get(), written(file), FolderContents::later);
            }
          } else if (file.exists()
              && Stream.of(path.substring(prefix(folder).length()).split("/", -1))
                  .noneMatch(FilePattern::isUnfinished)
              && source.takes(path)
              && layout.folderOf(path).equals(folder)) {
            files.add(file);
          }
        });
    Optional<Source.Arrival> marker = Optional.empty();
    for (String root : layout.withOutputRoots(folder)) {
      String path = source.manifestOf(folder).orElse(prefix(root) + Source.Folder.MARKER);
      marker =
          marker.or(() -> Optional.of(source.file(project, path)).filter(Source.Arrival::exists));
      if (!root.equals(folder) && !list(source, project, root + "_temporary/").isEmpty()) {
        work.put(root + "_temporary", Instant.EPOCH);
      }
    }
    Stream<InboxFile> itself =
        ObjectStore.isRemote(folder) ? Stream.empty() : Stream.of(source.file(project, folder));
    Instant changed =
        Stream.concat(itself, all.values().stream())
            .flatMap(entry -> entry.changed().stream())
            .reduce(Instant.EPOCH, FolderContents::later);
    return new FolderContents(files, marker, work, changed);
  }

  private static String prefix(String folder) {
    return folder.equals("./") ? "" : folder;
  }

  /** Returns the path up to its first step below the folder that shows a writer at work. */
  private static Optional<String> unfinishedStep(String folder, String path) {
    int start = prefix(folder).length();
    for (String step : path.substring(start).split("/", -1)) {
      if (WORK.matcher(step).matches()) {
        return Optional.of(path.substring(0, start) + step);
      }
      start += step.length() + 1;
    }
    return Optional.empty();
  }

  /** Lists all that lies below a folder, with empty folders and without the lake. */
  private static Map<String, InboxFile> list(FileSource source, Settings project, String folder) {
    Map<String, InboxFile> all = new TreeMap<>(NaturalOrder::compare);
    if (ObjectStore.isRemote(folder)) {
      String lake = project.remoteLake().map(place -> place + "/").orElse("\0");
      project
          .objects()
          .list(folder)
          .filter(object -> !object.location().startsWith(lake))
          .filter(object -> !object.location().endsWith("/"))
          .forEach(object -> all.put(object.location(), source.object(project, object)));
    } else {
      walk(project, prefix(folder), 0).forEach(path -> all.put(path, source.file(project, path)));
    }
    return all;
  }

  private static List<String> walk(Settings project, String folder, int depth) {
    Path place = project.root().resolve(folder).toAbsolutePath().normalize();
    List<String> paths = new ArrayList<>();
    if (place.equals(project.lake()) || LakeFolders.isLake(place) || depth > DEEPEST) {
      return paths;
    }
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(place)) {
      for (Path entry : entries) {
        String path = folder + entry.getFileName();
        paths.add(path);
        if (Files.isDirectory(entry)) {
          paths.addAll(walk(project, path + "/", depth + 1));
        }
      }
    } catch (NoSuchFileException | NotDirectoryException gone) {
      return paths;
    } catch (IOException e) {
      throw WeirException.cannot("list " + folder, e);
    }
    return paths;
  }

  private static Instant written(Source.Arrival file) {
    return file.modified().orElse(Instant.EPOCH);
  }

  private static Instant later(Instant one, Instant other) {
    return one.isAfter(other) ? one : other;
  }

  static Optional<Instant> lastWritten(List<Source.Arrival> files) {
    return files.stream().map(FolderContents::written).max(Comparator.naturalOrder());
  }

  /** A marker that is older than a file belongs to an earlier export, or was copied first. */
  boolean isMarkedWhole() {
    Instant last =
        Stream.concat(lastWritten(files).stream(), work.values().stream())
            .reduce(Instant.EPOCH, FolderContents::later);
    return marker.filter(its -> !written(its).isBefore(last)).isPresent();
  }

  /** Returns what shows that a writer has not finished. A later marker makes it a leftover. */
  Optional<String> signOfWriter() {
    return work.keySet().stream().findFirst().filter(unused -> !isMarkedWhole());
  }
}
