package dev.weir.formats.inbox;

import dev.weir.core.Lists;
import dev.weir.core.config.Node;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.FileNames;
import dev.weir.core.input.FilePattern;
import dev.weir.core.input.PathLabels;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.origin.FileOrder;
import dev.weir.core.origin.Load;
import dev.weir.core.origin.Origin;
import dev.weir.core.origin.Source;
import dev.weir.core.result.Outcome;
import dev.weir.core.settings.Settings;
import dev.weir.core.store.ObjectStore;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The source of a table with {@code from: files}, which lists the files that a pattern finds.
 *
 * @param manifest the name of the file beside each that must list it
 * @param requiresMarker whether nothing but a marker can say that a folder is whole
 * @param folders null if each file is a delivery of its own
 */
record FileSource(
    FilePattern pattern,
    ReadOptions readOptions,
    Duration settle,
    @Nullable String manifest,
    boolean refusesManifests,
    FileOrder order,
    boolean requiresMarker,
    @Nullable FolderLayout folders)
    implements Source {
  /** In a manifest's name, this stands for the name of the file that it lists. */
  private static final String FILE = "{file}";

  /** Waiting for a file takes real time, whatever the time of the run is set to. */
  private static final Clock CLOCK = Clock.systemUTC();

  static String manifestName(Node node) {
    String name = node.text();
    if (name.isBlank()
        || name.equals(FILE)
        || name.matches("\\.+")
        || !name.replace(FILE, "").matches("[^/\\\\*?\\[\\]{}\\x00]+")) {
      throw node.expected(
          "the name of a file beside the delivered one, such as manifest.json or '{file}.sha256'");
    }
    return name;
  }

  @Override
  public List<Arrival> arrivals(Settings project) {
    List<Arrival> files = find(pattern, project).filter(file -> !isManifest(file.path())).toList();
    if (folders == null) {
      return files;
    }
    List<Arrival> found = new ArrayList<>();
    Lists.groupBy(files, file -> deliveryPath(file.path()))
        .forEach((path, its) -> found.add(new InboxFolder(this, project, path, its, CLOCK)));
    return found;
  }

  @Override
  public Origin under(Load.Mode mode) {
    return folders == null ? this : byFolder(mode == Load.Mode.REPLACE);
  }

  private FileSource byFolder(boolean isSnapshot) {
    FolderLayout layout = FolderLayout.of(pattern, order, isSnapshot);
    return new FileSource(
        pattern, readOptions, settle, manifest, refusesManifests, order, requiresMarker, layout);
  }

  @Override
  public Optional<String> unfinishedPartBeside(Settings project, String file) {
    FileSource source = byFolder(true);
    FolderContents contents = FolderContents.of(source, project, source.deliveryPath(file));
    return contents.work().keySet().stream()
        .filter(path -> path.endsWith("_temporary") || PathLabels.isPart(path))
        .findFirst()
        .filter(unused -> !contents.isMarkedWhole());
  }

  @Override
  public boolean deliversFolders() {
    return folders != null;
  }

  @Override
  public String deliveryPath(String file) {
    return folders == null ? file : folders.folderOf(file);
  }

  @Override
  public String adviceOnBlock(Outcome block, String contractFile) {
    return folders == null
        ? Source.super.adviceOnBlock(block, contractFile)
        : "Correct the files in %s or change %s, then run again."
            .formatted(block.path(), contractFile);
  }

  private Stream<Arrival> find(FilePattern wanted, Settings project) {
    if (!wanted.isRemote()) {
      return wanted.find(project.root(), project.lake()).stream()
          .map(file -> new LocalInboxFile(this, project.root(), file.name(), CLOCK));
    }
    return wanted.find(project.objects(), project.remoteLake().orElse(null)).stream()
        .map(object -> object(project, object));
  }

  InboxFile object(Settings project, ObjectStore.Entry listed) {
    return new S3InboxFile(this, project.objects(), listed.location(), Optional.of(listed), CLOCK);
  }

  @Override
  public Arrival at(Settings project, String path) {
    return folders != null && path.endsWith("/")
        ? new InboxFolder(this, project, path, null, CLOCK)
        : file(project, path);
  }

  InboxFile file(Settings project, String path) {
    return ObjectStore.isRemote(path)
        ? new S3InboxFile(this, project.objects(), path, project.objects().find(path), CLOCK)
        : new LocalInboxFile(this, project.root(), path, CLOCK);
  }

  @Override
  public boolean takes(String path) {
    return pattern.matches(path) && !isManifest(path);
  }

  @Override
  public Optional<String> manifestOf(String path) {
    return Optional.ofNullable(manifest)
        .map(name -> name.replace(FILE, DataFile.baseName(path)))
        .map(name -> DataFile.beside(deliveryPath(path).replaceFirst("^\\./$", ""), name));
  }

  @Override
  public Function<String, Optional<String>> sharedManifests(Settings project) {
    Optional<FilePattern> shared =
        manifest == null || manifest.contains(FILE) ? Optional.empty() : manifestPattern(project);
    return path -> shared.flatMap(found -> manifestOf(path).filter(found::matches));
  }

  @Override
  public boolean mayListInManifest(String path) {
    String fixed = FileNames.normal(pattern.toString()).split("[*?\\[{]", 2)[0];
    return manifest != null
        && FileNames.normal(path).startsWith(fixed.substring(0, fixed.lastIndexOf('/') + 1));
  }

  @Override
  public List<Arrival> manifests(Settings project) {
    return manifestPattern(project).stream().flatMap(wanted -> find(wanted, project)).toList();
  }

  private Optional<FilePattern> manifestPattern(Settings project) {
    String files = pattern.toString();
    String last = DataFile.baseName(files);
    boolean isCutInBraces = last.indexOf('}') >= 0 && last.indexOf('{') < 0;
    if (manifest == null || isCutInBraces) {
      return Optional.empty();
    }
    String glob =
        isFolder(project)
            ? files.replaceFirst("/$", "") + "/**/" + manifest.replace(FILE, "*")
            : DataFile.beside(
                files, (last.contains("**") ? "**/" : "") + manifest.replace(FILE, last));
    return Optional.of(new FilePattern(glob));
  }

  private boolean isFolder(Settings project) {
    String files = pattern.toString();
    return pattern.isRemote()
        ? project.objects().list(files.replaceFirst("/$", "") + "/").findAny().isPresent()
        : Files.isDirectory(project.root().resolve(files));
  }

  private boolean isManifest(String path) {
    return manifest != null
        && DataFile.baseName(path)
            .matches("(?i)" + Pattern.quote(manifest).replace(FILE, "\\E.+\\Q"));
  }

  @Override
  public String location() {
    return pattern.toString();
  }
}
