package dev.weir.pipeline.read;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.core.Scratch;
import dev.weir.core.WeirException;
import dev.weir.core.contract.Contract;
import dev.weir.core.gate.Batch;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Unpacker;
import dev.weir.core.sql.Schema;
import dev.weir.lake.catalog.Delivery;
import dev.weir.lake.catalog.DeliveryIdentityStore.Content;
import dev.weir.lake.catalog.DeliveryIdentityStore.Ending;
import dev.weir.lake.store.FileHashes;
import dev.weir.pipeline.plan.RecordOverlap;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Unpacks, measures and compares the contents of one table's deliveries, each at most once. */
public final class RawCopyInspector {
  private final LakeView run;
  private final Contract contract;
  private final Map<Long, Unpacked> unpacked = new HashMap<>();
  private final Map<Long, Optional<Batch>> records = new HashMap<>();
  private final Map<Long, List<String>> entries = new HashMap<>();
  private final Map<Long, Content> measured = new HashMap<>();
  private @Nullable Map<Long, Content> stored;

  private record Unpacked(List<DataFile> files, List<String> notes) {}

  /**
   * How a file falls short of an earlier one that begins with all of its bytes.
   *
   * @param lines the whole lines that it has, its header included
   */
  public record Shortfall(long lines, long missingLines, boolean endsInsideLine) {}

  public RawCopyInspector(LakeView run, Contract contract) {
    this.run = run;
    this.contract = contract;
  }

  /** The contents that the catalog does not know yet, by delivery. */
  public Map<Long, Content> measured() {
    return measured;
  }

  /** Parses the files of these deliveries as one batch, which is that of the last. */
  public Batch read(List<Delivery> deliveries, Schema known, TableSpellings spellings) {
    List<Unpacked> all = deliveries.stream().map(this::unpacked).toList();
    return run.read(
            deliveries.get(deliveries.size() - 1),
            all.stream().flatMap(each -> each.files().stream()).toList(),
            known,
            spellings)
        .noting(all.stream().flatMap(each -> each.notes().stream()).toList());
  }

  /** A delivery's records, to compare them with another's; empty if they cannot be read. */
  public Optional<Batch> records(Delivery delivery) {
    return records.computeIfAbsent(
        delivery.id(),
        unused ->
            ifReadable(
                () ->
                    read(
                        List.of(delivery),
                        Schema.NONE,
                        new TableSpellings(run.lake().spellings(), contract))));
  }

  public Optional<RecordOverlap> overlap(List<Delivery> earlier, Delivery later) {
    return RecordOverlap.of(
        run.bench().engine(),
        contract,
        earlier.stream().map(this::records).toList(),
        records(later));
  }

  /** How many records it has; 1 if it cannot be read, since it may have some. */
  public long count(Delivery delivery) {
    return delivery.release() != null && delivery.delivered() != null
        ? delivery.delivered()
        : records(delivery).map(Batch::delivered).orElse(1L);
  }

  private Unpacked unpacked(Delivery delivery) {
    return unpacked.computeIfAbsent(delivery.id(), unused -> unpack(delivery));
  }

  private Unpacked unpack(Delivery delivery) {
    List<DataFile> kept = List.of(run.lake().raw().file(delivery));
    List<String> notes = new ArrayList<>();
    return new Unpacked(
        contract.origin().asSource().isPresent()
            ? Unpacker.plain(kept, run.bench(), notes::add)
            : kept,
        notes);
  }

  /**
   * Whatever stops a file from being read here stops it again when it is loaded, and is told then.
   */
  private static <T> Optional<T> ifReadable(Supplier<T> reader) {
    try {
      return Optional.of(reader.get());
    } catch (WeirException e) {
      return Optional.empty();
    }
  }

  public Content of(Delivery delivery) {
    if (stored == null) {
      stored = run.lake().identities().contents(contract.table());
    }
    Content known = stored.getOrDefault(delivery.id(), measured.get(delivery.id()));
    if (known != null) {
      return known;
    }
    Content kept = new Content(delivery.sha256(), delivery.bytes(), Ending.UNKNOWN);
    // Format 1 recorded no contents, but a plain file's are its bytes.
    if (delivery.isAbsent() || (!delivery.state().isOpen() && !isPacked(delivery))) {
      return kept;
    }
    Optional<Content> found = ifReadable(() -> measure(delivery));
    found.ifPresent(content -> measured.put(delivery.id(), content));
    stored.put(delivery.id(), found.orElse(kept));
    return found.orElse(kept);
  }

  /** The SHA-256 of each file in an open delivery; none unless it is an archive of several. */
  public List<String> entries(Delivery archive) {
    if (!entries.containsKey(archive.id()) && isPacked(archive) && single(archive).isEmpty()) {
      var unused = ifReadable(() -> measure(archive));
    }
    List<String> digests = entries.getOrDefault(archive.id(), List.of());
    return digests.size() > 1 ? digests : List.of();
  }

  private static boolean isPacked(Delivery delivery) {
    return Unpacker.EXTENSIONS.contains(DataFile.extensionOf(delivery.path()));
  }

  private Content measure(Delivery delivery) {
    boolean isOpen = delivery.state().isOpen();
    List<DataFile> files = (isOpen ? unpacked(delivery) : unpack(delivery)).files();
    // Only a file that was unpacked is in the scratch folder, and the raw copy's digest is known.
    Path kept = run.lake().raw().file(delivery).path();
    List<String> digests = new ArrayList<>();
    long bytes = 0;
    Ending ending = files.size() == 1 ? ending(files.get(0)) : Ending.UNKNOWN;
    for (DataFile file : files) {
      boolean isKept = file.path().equals(kept);
      digests.add(isKept ? delivery.sha256() : FileHashes.digest(file.path(), "SHA-256"));
      bytes += file.path().toFile().length();
      if (!isKept && !isOpen) {
        Scratch.deleteTree(file.path());
      }
    }
    Collections.sort(digests);
    entries.put(delivery.id(), digests);
    return new Content(
        digests.size() == 1
            ? digests.get(0)
            : HexFormat.of()
                .formatHex(FileHashes.sha256().digest(digests.toString().getBytes(UTF_8))),
        bytes,
        ending);
  }

  private static Ending ending(DataFile file) {
    if (!List.of("csv", "tsv", "txt").contains(file.extension())) {
      return Ending.UNKNOWN;
    }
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

  /** Whether a later file is an earlier one with more at its end. It reads only the later one. */
  public boolean hasGrown(Delivery earlier, Delivery later) {
    Content start = of(earlier);
    Path file = start.bytes() < of(later).bytes() ? single(later).orElse(null) : null;
    if (file == null) {
      return false;
    }
    MessageDigest digest = FileHashes.sha256();
    try (FileChannel in = FileChannel.open(file)) {
      ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
      for (long left = start.bytes(); left > 0; left -= buffer.limit()) {
        if (in.read(buffer.clear().limit((int) Math.min(left, buffer.capacity()))) < 0) {
          return false;
        }
        digest.update(buffer.flip());
      }
    } catch (IOException e) {
      throw WeirException.cannot("compare " + later + " with " + earlier, e);
    }
    return HexFormat.of().formatHex(digest.digest()).equals(start.sha256());
  }

  /** Empty unless a later file is only the beginning of an earlier one. */
  public Optional<Shortfall> shortfall(Delivery earlier, Delivery later) {
    long length = of(later).bytes();
    Path start = length < of(earlier).bytes() ? single(later).orElse(null) : null;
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

  /** The lines in the first bytes of a file, with one character for each byte. */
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
    return ifReadable(() -> unpacked(delivery).files())
        .filter(files -> files.size() == 1)
        .map(files -> files.get(0).path());
  }
}
