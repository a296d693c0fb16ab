package dev.weir.formats.xml;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.weir.core.WeirException;
import dev.weir.core.input.ColumnShape;
import dev.weir.formats.keyed.KeyedRecordReader;
import dev.weir.formats.keyed.KeyedRow;
import java.io.IOException;
import java.io.StringWriter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLStreamConstants;

/** Holds an XML element as a value: its text, or its attributes and children by name. */
record XmlRecord(String text, Map<String, List<XmlRecord>> members) {
  /** Reads the element whose start tag is the current event. */
  static XmlRecord read(XmlEvents events) {
    // Most elements are text alone, and need no map.
    Map<String, List<XmlRecord>> members = Map.of();
    for (int i = 0; i < events.reader.getAttributeCount(); i++) {
      if (events.isData(i)) {
        members =
            add(
                members,
                events.reader.getAttributeLocalName(i),
                of(events.reader.getAttributeValue(i)));
      }
    }
    StringBuilder text = new StringBuilder();
    for (int event = events.next();
        event != XMLStreamConstants.END_ELEMENT;
        event = events.next()) {
      if (event == XMLStreamConstants.START_ELEMENT) {
        members = add(members, events.reader.getLocalName(), read(events));
      } else if (event == XMLStreamConstants.CHARACTERS || event == XMLStreamConstants.CDATA) {
        text.append(
            events.reader.getTextCharacters(),
            events.reader.getTextStart(),
            events.reader.getTextLength());
      }
    }
    String own = text.toString();
    if (members.isEmpty()) {
      // A line break alone is the layout of an empty element.
      return of(own.isBlank() && own.contains("\n") ? "" : own);
    }
    if (!own.isBlank()) {
      add(members, ColumnShape.OWN_TEXT, of(own));
    }
    return new XmlRecord("", members);
  }

  private static XmlRecord of(String text) {
    return new XmlRecord(text, Map.of());
  }

  private static Map<String, List<XmlRecord>> add(
      Map<String, List<XmlRecord>> members, String name, XmlRecord value) {
    Map<String, List<XmlRecord>> more = members.isEmpty() ? new LinkedHashMap<>() : members;
    more.computeIfAbsent(name, unused -> new ArrayList<>(1)).add(value);
    return more;
  }

  /** Puts the members in the row, or text alone under the element's name. */
  void fill(KeyedRow row, String name) {
    if (members.isEmpty() && !text.isEmpty()) {
      put(row, name, List.of(this));
    }
    members.forEach((key, values) -> put(row, key, values));
  }

  private static void put(KeyedRow row, String key, List<XmlRecord> values) {
    XmlRecord first = values.get(0);
    if (values.size() > 1 || !first.members.isEmpty()) {
      StringWriter json = new StringWriter();
      try (JsonGenerator out = KeyedRow.JSON.createGenerator(json)) {
        write(values, out, 0, row);
      } catch (IOException e) {
        throw WeirException.cannot("write JSON", e);
      }
      row.putJson(key, json.toString(), 0);
    } else if (first.text.isEmpty()) {
      row.putNull(key);
    } else {
      row.put(key, ColumnShape.Kind.UNTYPED, first.text.toCharArray(), 0, first.text.length());
    }
  }

  /** Building maps for {@code Json.compact} instead made a check of nested XML 7% slower. */
  private static void write(List<XmlRecord> values, JsonGenerator out, int depth, KeyedRow row)
      throws IOException {
    boolean isList = values.size() > 1;
    int inner = depth + (isList ? 2 : 1);
    if (inner > KeyedRecordReader.DEEPEST) {
      row.fail("is nested more than " + KeyedRecordReader.DEEPEST + " deep");
    }
    if (isList) {
      out.writeStartArray();
    }
    for (XmlRecord value : values) {
      if (value.members.isEmpty()) {
        out.writeString(value.text.isEmpty() ? null : value.text);
        continue;
      }
      out.writeStartObject();
      for (Map.Entry<String, List<XmlRecord>> member : value.members.entrySet()) {
        out.writeFieldName(member.getKey());
        write(member.getValue(), out, inner, row);
      }
      out.writeEndObject();
    }
    if (isList) {
      out.writeEndArray();
    }
  }
}
