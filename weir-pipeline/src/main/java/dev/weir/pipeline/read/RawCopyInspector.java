package dev.weir.pipeline.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Lists;
import dev.weir.core.Names;
import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Batch;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.ErasedCopy;
import dev.weir.core.input.Manifest;
import dev.weir.core.input.Unpacker;
import dev.weir.core.origin.Source;
import dev.weir.lake.FolderListing;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryIdentityStore.Content;
import dev.weir.lake.catalog.DeliveryIdentityStore.Ending;
import dev.weir.lake.catalog.ManifestStore;
import dev.weir.lake.store.FileHashes;
import dev.weir.pipeline.plan.DeliveryInspector;
import dev.weir.pipeline.plan.FolderChange;
import dev.weir.pipeline.plan.RecordOverlap;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Answers the planner's questions from the raw copies in the lake, and from the sources. */
public final class RawCopyInspector implements DeliveryInspector {
  private final LakeView view;
  private final DeliveryReader reader;
  private final Map<Long, List<String>> entries = new HashMap<>();
  private final Map<String, Map<Long, Content>> known = new HashMap<>();
  private final Map<String, Map<Long, Content>> measured = new HashMap<>();

  public RawCopyInspector(LakeView view, DeliveryReader reader) {
    this.view = view;
    this.reader = reader;
  }

  @Override
  public Map<Long, Content> newContents(String table) {
    return measured.computeIfAbsent(table, unused -> new HashMap<>());
  }

  @Override
  public Optional<RecordOverlap> overlap(List<Delivery> earlier, Delivery later) {
    Contract contract = view.contract(later.table());
    return RecordComparison.of(
        view.engine(), contract, Lists.map(earlier, reader::records), reader.records(later));
  }

  @Override
  public List<Delivery> files(Delivery delivery) {
    return DeliveryReader.ifReadable(() -> reader.filesOf(delivery)).orElse(List.of());
  }

  @Override
  public boolean isMarkedWhole(Delivery folder) {
    return DeliveryReader.ifReadable(() -> FolderListing.read(view.lake(), folder).marked())
        .orElse(false);
  }

  @Override
  public long count(Delivery delivery) {
    return delivery.release() != null && delivery.delivered() != null
        ? delivery.delivered()
        : reader
            .records(delivery)
            .map(Batch::delivered)
            .orElseGet(() -> Math.min(1, content(delivery).bytes()));
  }

  @Override
  public boolean isGone(Delivery delivery) {
    return DeliveryReader.ifReadable(() -> !view.fileAt(delivery.table(), delivery.path()).exists())
        .orElse(false);
  }

  @Override
  public Optional<String> unfinishedPartBeside(Delivery part) {
    Source source = view.source(part.table());
    return DeliveryReader.ifReadable(
            () -> source.unfinishedPartBeside(view.project().settings(), part.path()))
        .flatMap(path -> path);
  }

  @Override
  public String batchOf(String table, String path) {
    return view.fileAt(table, path).batch();
  }

  @Override
  public List<String> listedPaths(Delivery delivery) {
    ManifestStore.Kept kept = view.lake().manifests().of(delivery).orElseThrow().manifest();
    try {
      return Manifest.parse(Files.readAllBytes(view.lake().raw().resolve(kept.raw())), kept.path())
          .stream()
          .flatMap(manifest -> manifest.files().keySet().stream())
          .toList();
    } catch (IOException | WeirException reportedWithTheDelivery) {
      return List.of();
    }
  }

  @Override
  public Content content(Delivery delivery) {
    Map<Long, Content> stored =
        known.computeIfAbsent(delivery.table(), view.lake().identities()::contents);
    if (stored.containsKey(delivery.id())) {
      return stored.get(delivery.id());
    }
    Content kept = new Content(delivery.sha256(), delivery.bytes(), Ending.UNKNOWN);
    // Format 1 recorded no contents, but the content of a plain file is its bytes.
    if (delivery.isAbsent()
        || (!delivery.state().isOpen() && !isPacked(delivery) && !delivery.isFolder())) {
      return kept;
    }
    Optional<Content> found =
        DeliveryReader.ifReadable(
            () -> delivery.isFolder() ? measureFolder(delivery) : measure(delivery));
    found.ifPresent(content -> newContents(delivery.table()).put(delivery.id(), content));
    stored.put(delivery.id(), found.orElse(kept));
    return found.orElse(kept);
  }

  @Override
  public List<String> entries(Delivery archive) {
    if (!entries.containsKey(archive.id()) && isPacked(archive) && single(archive).isEmpty()) {
      var unused = DeliveryReader.ifReadable(() -> measure(archive));
    }
    List<String> digests = entries.getOrDefault(archive.id(), List.of());
    return digests.size() > 1 ? digests : List.of();
  }

  private static boolean isPacked(Delivery delivery) {
    return Unpacker.EXTENSIONS.contains(DataFile.extensionOf(delivery.path()));
  }

  private ErasedCopy.Original original(Delivery erased) {
    return ErasedCopy.in(view.lake().raw().file(erased)).original();
  }

  private Content measure(Delivery delivery) {
    if (delivery.hasErasedCopy()) {
      ErasedCopy.Original original = original(delivery);
      entries.put(delivery.id(), original.entries());
      return new Content(
          original.sha256(), original.bytes(), Names.constant(Ending.class, original.ending()));
    }
    boolean isOpen = delivery.state().isOpen();
    List<DataFile> files = (isOpen ? reader.unpacked(delivery) : reader.unpack(delivery)).files();
    // Only a file that was unpacked is in the scratch folder, and the raw copy's digest is known.
    Path kept = view.lake().raw().file(delivery).path();
    List<String> digests = new ArrayList<>();
    long bytes = 0;
    Ending ending = files.size() == 1 ? ending(files.get(0)) : Ending.UNKNOWN;
    for (DataFile file : files) {
      boolean isKept = file.path().equals(kept);
      String digest = isKept ? delivery.sha256() : FileHashes.digest(file.path(), "SHA-256");
      // In an archive, a folder such as day=2026-03-01/ is a part of the data.
      String inner = DataFile.beside(file.name().substring(delivery.path().length()), "");
      digests.add(inner.contains("=") ? sha256(inner + digest) : digest);
      bytes += file.path().toFile().length();
      if (!isKept && !isOpen) {
        Scratch.deleteTree(file.path());
      }
    }
    Collections.sort(digests);
    entries.put(delivery.id(), digests);
    return combined(digests, bytes, ending);
  }

  /** A folder has the content of a zip of its files. */
  private Content measureFolder(Delivery folder) {
    Set<Ending> endings = EnumSet.noneOf(Ending.class);
    if (folder.state().isOpen()) {
      reader.unpacked(folder).files().forEach(file -> endings.add(ending(file)));
    }
    endings.remove(Ending.UNKNOWN);
    List<Content> files = Lists.map(reader.filesOf(folder), this::content);
    return combined(
        files.stream().map(Content::sha256).sorted().toList(),
        files.stream().mapToLong(Content::bytes).sum(),
        endings.stream().max(Comparator.naturalOrder()).orElse(Ending.UNKNOWN));
  }

  private static Content combined(List<String> digests, long bytes, Ending ending) {
    return new Content(
        digests.size() == 1 ? digests.get(0) : sha256(digests.toString()), bytes, ending);
  }

  private static String sha256(String text) {
    return HexFormat.of().formatHex(FileHashes.sha256().digest(text.getBytes(UTF_8)));
  }

  private static Ending ending(DataFile file) {
    if (!List.of("csv", "tsv", "txt").contains(file.extension())) {
      return Ending.UNKNOWN;
    }
    return lastByte(file);
  }

  static Ending lastByte(DataFile file) {
    try (RandomAccessFile in = new RandomAccessFile(file.path().toFile(), "r")) {
      if (in.length() < 2) {
        return Ending.UNKNOWN;
      }
      in.seek(in.length() - 2);
      int before = in.read();
      int last = in.read();
      // In UTF-16 a zero byte may follow the line break.
      return isLineBreak(last == 0 ? before : last) ? Ending.LINE_BREAK : Ending.NO_LINE_BREAK;
    } catch (IOException e) {
      throw WeirException.cannot("read " + file.name(), e);
    }
  }

  private static boolean isLineBreak(int character) {
    return character == '\n' || character == '\r';
  }

  @Override
  public boolean hasGrown(Delivery earlier, Delivery later) {
    if (earlier.isFolder() && later.isFolder()) {
      return FolderChange.of(this, earlier, later).onlyAdds();
    }
    Content start = content(earlier);
    if (later.hasErasedCopy()) {
      return DeliveryReader.ifReadable(() -> original(later).beginnings().contains(start.sha256()))
          .orElse(false);
    }
    Path file = start.bytes() < content(later).bytes() ? single(later).orElse(null) : null;
    if (file == null) {
      return false;
    }
    MessageDigest digest = FileHashes.sha256();
    try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
      byte[] buffer = new byte[1 << 16];
      for (long left = start.bytes(); left > 0; left -= buffer.length) {
        in.readNBytes(buffer, 0, (int) Math.min(left, buffer.length));
      }
    } catch (IOException e) {
      throw WeirException.cannot("compare " + later + " with " + earlier, e);
    }
    return HexFormat.of().formatHex(digest.digest()).equals(start.sha256());
  }

  @Override
  public Optional<Shortfall> shortfall(Delivery earlier, Delivery later) {
    if (earlier.isFolder() && later.isFolder()) {
      return FolderChange.of(this, earlier, later).cut();
    }
    long length = content(later).bytes();
    if (earlier.hasErasedCopy() || later.hasErasedCopy()) {
      return length < content(earlier).bytes()
          ? reader
              .records(earlier)
              .flatMap(
                  whole ->
                      reader
                          .records(later)
                          .flatMap(start -> RecordShortfall.of(view.engine(), whole, start)))
          : Optional.empty();
    }
    Path start = length < content(earlier).bytes() ? single(later).orElse(null) : null;
    Path whole = start == null ? null : single(earlier).orElse(null);
    if (start == null || whole == null) {
      return Optional.empty();
    }
    try (InputStream in = Files.newInputStream(whole)) {
      return Files.mismatch(start, whole) == length
          ? Optional.of(shortfall(in, length))
          : Optional.empty();
    } catch (IOException e) {
      throw WeirException.cannot("compare " + later + " with " + earlier, e);
    }
  }

  private static Shortfall shortfall(InputStream whole, long cut) throws IOException {
    long lines = 0;
    long missing = 0;
    boolean isInsideLine = false;
    byte previous = '\n';
    byte[] buffer = new byte[1 << 16];
    long at = 0;
    for (int read = whole.read(buffer); read >= 0; read = whole.read(buffer)) {
      for (int i = 0; i < read; i++, at++) {
        if (buffer[i] == 0) {
          continue;
        }
        boolean isText = !isLineBreak(buffer[i]);
        if (isText && isLineBreak(previous)) {
          lines += at < cut ? 1 : 0;
          missing += at < cut ? 0 : 1;
        } else if (isText && at >= cut && missing == 0) {
          isInsideLine = true;
        }
        previous = buffer[i];
      }
    }
    return new Shortfall(lines, missing, isInsideLine);
  }

  @Override
  public List<String> firstLines(Delivery delivery, int bytes) {
    Path file = single(delivery).orElse(null);
    if (file == null) {
      return List.of();
    }
    try (InputStream in = Files.newInputStream(file)) {
      return new String(in.readNBytes(bytes), StandardCharsets.ISO_8859_1).lines().toList();
    } catch (IOException e) {
      throw WeirException.cannot("read " + delivery, e);
    }
  }

  private Optional<Path> single(Delivery delivery) {
    return DeliveryReader.ifReadable(() -> reader.unpacked(delivery).files())
        .filter(files -> files.size() == 1 && !files.get(0).isErased())
        .map(files -> files.get(0).path());
  }
}
