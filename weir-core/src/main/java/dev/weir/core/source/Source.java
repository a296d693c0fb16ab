package dev.weir.core.source;

import dev.weir.core.Progress;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;

/** Something outside the lake that makes deliveries. */
public interface Source extends Origin {
  /** All that it offers now, new or not, in the order in which to apply it. */
  List<Arrival> arrivals(Path project, Path lake);

  /** How to read what it delivered. */
  ReadOptions readOptions();

  /** Says where deliveries are expected, for someone who wonders why none came. */
  String whereabouts();

  /** Bytes that a source offers. */
  interface Arrival {
    /** Its name within the source; the extension gives the format. */
    String path();

    /** What it shares with other tables' parts of the same drop, such as the night's date. */
    String batch();

    /** Differs whenever the bytes may differ, and is cheap to get. */
    String version();

    /** Waits a while for it to be complete, and tells whether it is. */
    boolean awaitComplete(Progress progress);

    /** Copies the bytes, and tells whether they stayed as {@link #version} describes them. */
    boolean copyTo(OutputStream out, Progress progress) throws IOException;
  }
}
