package dev.weir.formats.xml;

import dev.weir.core.Names;
import dev.weir.core.input.FileHead;
import dev.weir.core.input.ReadOptions;
import dev.weir.core.sql.Sql;
import dev.weir.formats.keyed.KeyedFormat;
import dev.weir.formats.keyed.KeyedRecordReader;
import dev.weir.formats.keyed.KeyedRow;
import dev.weir.formats.keyed.TextRecordReader;
import dev.weir.formats.keyed.Utf8Buffer;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.xml.stream.XMLStreamConstants;
import org.jspecify.annotations.Nullable;

/** Reads XML whose records are the elements at one path. Names lose their namespace. */
public final class XmlFormat extends KeyedFormat {
  @Override
  public List<String> extensions() {
    return List.of("xml");
  }

  @Override
  public String name() {
    return "XML";
  }

  @Override
  public Match match(FileHead head) {
    return head.text().startsWith("<") ? Match.FIRST_CHARACTER : Match.NONE;
  }

  @Override
  protected boolean isMarkup() {
    return true;
  }

  @Override
  protected KeyedRecordReader open(Text text, ReadOptions options) {
    Charset encoding = options.encoding();
    if (encoding == null) {
      try (Utf8Buffer preview = text.preview(null)) {
        encoding = XmlDeclaration.encoding(preview);
      }
    }
    List<String> given = options.record();
    if (given != null) {
      return new Elements(text, encoding, given, false);
    }
    try (XmlEvents preview = new XmlEvents(text.preview(encoding))) {
      List<String> found = XmlOutline.of(preview).records(options.expected(), preview);
      return new Elements(text, encoding, found, true);
    }
  }

  private static final class Elements extends TextRecordReader {
    private static final int MOST_SKIPPED = 20;

    private final Text text;
    private final @Nullable Charset encoding;
    private final List<String> path;
    private final boolean guessed;
    private final XmlEvents events;
    private final List<String> open = new ArrayList<>();
    private final Set<String> skipped = new LinkedHashSet<>();
    private boolean hasRecord;

    Elements(Text text, @Nullable Charset encoding, List<String> path, boolean guessed) {
      super(text.open(encoding), guessed ? path : List.of());
      this.text = text;
      this.encoding = encoding;
      this.path = path;
      this.guessed = guessed;
      this.events = new XmlEvents(buffer);
    }

    @Override
    public boolean next(KeyedRow row) {
      for (int event = events.next();
          event != XMLStreamConstants.END_DOCUMENT;
          event = events.next()) {
        if (event == XMLStreamConstants.END_ELEMENT) {
          open.remove(open.size() - 1);
        } else if (event == XMLStreamConstants.START_ELEMENT && enter()) {
          hasRecord = true;
          events.startRecord();
          XmlRecord record = XmlRecord.read(events);
          events.endRecord();
          record.fill(row, open.remove(open.size() - 1));
          return true;
        }
      }
      if (!hasRecord && !guessed) {
        requireEmpty();
      }
      return false;
    }

    /** Tells whether the element that starts is a record. */
    private boolean enter() {
      String name = events.reader.getLocalName();
      boolean besidePath =
          open.size() < path.size() && XmlOutline.endsWith(open, path.subList(0, open.size()));
      open.add(name);
      if ((!guessed || open.size() == path.size()) && XmlOutline.endsWith(open, path)) {
        return true;
      }
      if (guessed
          && besidePath
          && !name.equalsIgnoreCase(path.get(open.size() - 1))
          && skipped.size() < MOST_SKIPPED) {
        skipped.add(name);
      }
      return false;
    }

    private void requireEmpty() {
      try (XmlEvents preview = new XmlEvents(text.preview(encoding))) {
        if (!XmlOutline.of(preview).hasEmptyParent(path)) {
          throw preview.buffer.refusal(
              1,
              "found no element '"
                  + String.join(".", path)
                  + "'. Set `record` to the element of one record, such as orders.order.");
        }
      }
    }

    @Override
    public List<String> notes() {
      return Sql.concat(
          super.notes(),
          skipped.isEmpty() ? List.of() : List.of("skipped beside them: " + Names.list(skipped)));
    }
  }
}
