package dev.weir.lake.catalog.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Parallel;
import dev.weir.core.WeirException;
import dev.weir.core.input.LakeFolders;
import dev.weir.core.store.ObjectStore;
import dev.weir.lake.store.DurableFiles;
import dev.weir.lake.store.FileHashes;
import dev.weir.lake.store.LakeStorage;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/** Lists, writes, reads and deletes the files of the log, on a disk or in a bucket. */
public record LogFolder(LakeStorage storage) {
  public static final String NAME = LakeFolders.CATALOG_LOG;

  /** This file names the last entry, so that the loss of the last file shows. */
  public static final String HEAD = NAME + "/head";

  private static final Pattern HEAD_TEXT =
      Pattern.compile("(([0-9]{1,12}) ([0-9a-f]{16}|)) ([0-9a-f]{8})\n");

  private static final int BUFFER_BYTES = 1 << 16;

  /** Writes a file's text, and returns its last entry. */
  public interface Content {
    LogPosition writeTo(Writer out) throws IOException;
  }

  /** A finished file that is not in the log yet. */
  public record Draft(Path place, LogFile file) {}

  /** Reads the head first, so that it never names a file that was written after the listing. */
  public LogListing list() {
    Optional<LogPosition> head = head();
    String folder = location(NAME) + "/";
    List<LogFile> files = new ArrayList<>();
    if (storage.bucket().isPresent()) {
      storage
          .bucket()
          .get()
          .list(folder)
          .forEach(
              (at, bytes) ->
                  LogFile.named(at.substring(folder.length()), bytes).ifPresent(files::add));
    } else {
      // A walk of the folder would fail if a run deleted a file meanwhile.
      try (Stream<Path> all = Files.list(Path.of(folder))) {
        all.map(Path::toFile)
            .forEach(file -> LogFile.named(file.getName(), file.length()).ifPresent(files::add));
      } catch (NoSuchFileException none) {
        // The lake is new, or of format 1.
      } catch (IOException e) {
        throw WeirException.cannot("list " + folder, e);
      }
    }
    files.sort(Comparator.comparing(LogFile::path));
    return new LogListing(files, head);
  }

  /** Returns nothing if the head is missing or damaged. */
  public Optional<LogPosition> head() {
    Matcher text = HEAD_TEXT.matcher(headText());
    return text.matches() && text.group(4).equals(crcOf(text.group(1)))
        ? Optional.of(new LogPosition(Long.parseLong(text.group(2)), text.group(3)))
        : Optional.empty();
  }

  private String headText() {
    if (storage.bucket().isPresent()) {
      return storage.bucket().get().read(HEAD).orElse("");
    }
    try (InputStream in = Files.newInputStream(Path.of(location(HEAD)))) {
      return new String(in.readNBytes(BUFFER_BYTES), UTF_8);
    } catch (NoSuchFileException none) {
      return "";
    } catch (IOException e) {
      throw WeirException.cannot("read " + location(HEAD), e);
    }
  }

  public void setHead(LogPosition head, Path draft) {
    String text = head.entry() + " " + head.id();
    try {
      Files.writeString(draft, text + " " + crcOf(text) + "\n");
      sync(draft);
      if (storage.bucket().isPresent()) {
        storage.bucket().get().put(draft, HEAD);
      } else {
        DurableFiles.rename(draft, Path.of(location(HEAD)));
      }
    } catch (IOException e) {
      throw WeirException.cannot("write " + location(HEAD), e);
    }
  }

  private static String crcOf(String text) {
    CRC32C crc = new CRC32C();
    crc.update(text.getBytes(UTF_8));
    return HexFormat.of().toHexDigits((int) crc.getValue());
  }

  /** Writes a file that starts at an entry, or a checkpoint for 0, to a working place. */
  public Draft draft(long first, Path place, Content content) {
    MessageDigest digest = FileHashes.sha256();
    try {
      LogPosition last;
      try (OutputStream file = new DigestOutputStream(Files.newOutputStream(place), digest);
          Writer out =
              new BufferedWriter(
                  new OutputStreamWriter(new GZIPOutputStream(file, BUFFER_BYTES), UTF_8))) {
        last = content.writeTo(out);
      }
      sync(place);
      String hash = HexFormat.of().formatHex(digest.digest()).substring(0, LogFile.HASH_DIGITS);
      return new Draft(place, new LogFile(first, last, hash, Files.size(place)));
    } catch (IOException e) {
      throw WeirException.cannot("write to " + location(NAME), e);
    }
  }

  private void sync(Path draft) throws IOException {
    if (storage.bucket().isEmpty()) {
      DurableFiles.force(draft);
    }
  }

  public void add(Draft draft) {
    String location = location(draft.file().path());
    try {
      if (storage.bucket().isPresent()) {
        storage.adopt(draft.place(), location);
      } else {
        DurableFiles.rename(draft.place(), Path.of(location));
      }
    } catch (IOException e) {
      throw WeirException.cannot("write " + location, e);
    }
  }

  /** Compares files with their checksums, and returns what is wrong with them. */
  public List<LogDamageException> verify(List<LogFile> files) {
    Map<String, LogDamageException> found = new ConcurrentSkipListMap<>();
    Parallel.forEach(
        files,
        storage.bucket().isPresent() ? ObjectStore.TRANSFERS : 1,
        file -> {
          Path local = storage.find(location(file.path())).orElse(null);
          if (local == null || !FileHashes.digest(local, "SHA-256").startsWith(file.hash())) {
            String problem = local == null ? "is missing" : "is cut or changed";
            found.put(file.path(), new LogDamageException(file.path(), problem));
          }
        });
    return List.copyOf(found.values());
  }

  /** Opens a file that {@link #verify} has passed. */
  public Reader open(LogFile file) throws IOException {
    String location = location(file.path());
    Path local = storage.find(location).orElseThrow(() -> new NoSuchFileException(location));
    return new InputStreamReader(
        new GZIPInputStream(Files.newInputStream(local), BUFFER_BYTES), UTF_8);
  }

  public void delete(List<LogFile> files) {
    int atOnce = storage.bucket().isPresent() ? ObjectStore.TRANSFERS : 1;
    Parallel.forEach(files, atOnce, file -> storage.delete(location(file.path())));
  }

  /** Returns the damage of a log that has no file with some entries. */
  public static LogDamageException lacks(long first, long last) {
    String entries = first == last ? "entry " + first : "entries " + first + " to " + last;
    return new LogDamageException(NAME, "has lost the file with " + entries);
  }

  private String location(String path) {
    return storage.root() + "/" + path;
  }
}
