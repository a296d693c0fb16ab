package dev.weir.formats.archive;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.weir.core.WeirException;
import dev.weir.core.engine.EngineSession;
import dev.weir.core.input.DataFile;
import dev.weir.core.input.Format;
import dev.weir.core.input.Unpacker;
import dev.weir.formats.DamagedFile;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.io.input.BoundedInputStream;

/** Unpacks gzip, zstd and zip into working files, whose paths owe nothing to the entries' names. */
public final class ArchiveUnpacker implements Unpacker {
  private static final Set<String> OTHER_ARCHIVES = Set.of("tar", "tgz", "7z", "rar", "bz2", "xz");
  private static final Pattern HIDDEN =
      Pattern.compile(
          "(^|/)(__MACOSX/|\\.(?!\\.?/)|~\\$|_temporary/"
              + "|(_SUCCESS|_(common_)?metadata|_(started|committed)_\\d+|Thumbs\\.db|desktop\\.ini)$)");
  private static final Pattern PAPERWORK =
      Pattern.compile(
          "(?i)(^|/)((readme|licen[cs]e)(\\.txt)?|(md5|sha\\d+)sums)$"
              + "|\\.(pdf|docx?|md|html?|png|jpe?g|md5|sha\\d+|xsd|avsc)$");

  @Override
  public List<DataFile> unpack(DataFile file, EngineSession session, Consumer<String> notes) {
    String content = ContentSniffer.extensionOf(file);
    String packing =
        file.format() == null && !VAGUE_EXTENSIONS.contains(file.extension())
            ? file.extension().replace("gzip", "gz").replace("zstd", "zst")
            : content;
    if (!EXTENSIONS.contains(packing)) {
      return List.of(hasGivenFormat(file) ? file : file.as(content));
    }
    session.progress().step("Unpacking " + file.name());
    try {
      return packing.equals("zip")
          ? unzip(file, session, notes)
          : List.of(decompress(file, packing, session));
    } catch (IOException | RuntimeException e) {
      throw DamagedFile.of(file, packing.replace("gz", "gzip").replace("zst", "zstd"), e);
    }
  }

  private static boolean hasGivenFormat(DataFile file) {
    return file.format() != null && !file.format().equals(DataFile.BY_CONTENT);
  }

  private static DataFile decompress(DataFile file, String packing, EngineSession session)
      throws IOException {
    Path plain = session.scratch().newFile("unpacked");
    // The JDK's gzip reader takes a later member that is cut in its header for the end.
    try (BoundedInputStream packed = BoundedInputStream.builder().setPath(file.path()).get();
        InputStream buffered = new BufferedInputStream(packed, 1 << 16);
        InputStream in =
            packing.equals("gz")
                ? GzipCompressorInputStream.builder()
                    .setInputStream(buffered)
                    .setDecompressConcatenated(true)
                    .get()
                : new ZstdInputStreamNoFinalizer(buffered)) {
      ExpansionLimit.copy(
          in, plain, bytes -> ExpansionLimit.check(file.name(), packed.getCount(), bytes));
    }
    String inner = file.name().substring(0, Math.max(0, file.name().lastIndexOf('.')));
    return identify(new DataFile(plain, file.name()), DataFile.extensionOf(inner), file);
  }

  private static List<DataFile> unzip(DataFile file, EngineSession session, Consumer<String> notes)
      throws IOException {
    List<DataFile> files = new ArrayList<>();
    try (VerifiedZip zip = new VerifiedZip(file)) {
      String own = formatOf(zip, "");
      if (!own.equals("zip")) {
        return List.of(hasGivenFormat(file) ? file : file.as(own));
      }
      for (ZipArchiveEntry entry : zip.entries()) {
        String name = file.name() + "/" + entry.getName();
        if (HIDDEN.matcher(entry.getName()).find()) {
          continue;
        }
        if (PAPERWORK.matcher(entry.getName()).find()) {
          notes.accept(name + " passed over");
          continue;
        }
        DataFile plain = new DataFile(session.scratch().newFile("unpacked"), name);
        try (InputStream in = zip.open(entry)) {
          ExpansionLimit.copy(in, plain.path(), bytes -> {});
        }
        files.add(identify(plain, plain.extension(), file));
      }
    }
    if (files.isEmpty()) {
      throw WeirException.badData(file.name() + " holds no data file. Have it sent again.");
    }
    Format format = Format.of(files.get(0));
    for (DataFile other : files) {
      if (!format.extensions().contains(other.extension())) {
        throw WeirException.badData(
            "%s and %s are not in one format. An archive must hold the files of one table."
                .formatted(files.get(0).name(), other.name()));
      }
    }
    return files;
  }

  /** Gives an unpacked file the format that was asked for, or else that of its name or content. */
  private static DataFile identify(DataFile plain, String extension, DataFile archive)
      throws IOException {
    String content = ContentSniffer.extensionOf(plain);
    if (content.equals("zip")) {
      try (VerifiedZip zip = new VerifiedZip(plain)) {
        content = formatOf(zip, extension);
      }
    }
    if (EXTENSIONS.contains(content)
        || content.equals("tar")
        || OTHER_ARCHIVES.contains(extension)) {
      throw WeirException.badData(
          archive.name()
              + " holds another archive, which Weir does not open. Have the data files"
              + " compressed once, with gzip, zstd or zip.");
    }
    DataFile entry = plain.deliveredAs(archive.deliveredAs()).inFolders(archive.folderColumns());
    if (hasGivenFormat(archive)) {
      return entry.as(archive.extension());
    }
    return entry.as(Format.allExtensions().contains(extension) ? extension : content);
  }

  /** Returns the extension of the format whose file this zip is, or "zip" if it is an archive. */
  private static String formatOf(VerifiedZip zip, String extension) throws IOException {
    for (Format format : Format.all().filter(each -> !each.zipEntries().isEmpty()).toList()) {
      if (zip.has(format.zipEntries()) || format.extensions().contains(extension)) {
        return format.extensions().get(0);
      }
    }
    return "zip";
  }
}
