package dev.weir.entities.values;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells what a column holds, from its name and a sample of its values. */
final class ValueKindDetector {
  private static final int SAMPLE = 500;
  private static final Pattern CAMEL_CASE = Pattern.compile("(?<=\\p{Ll})(?=\\p{Lu})");
  static final Pattern PHONE =
      Pattern.compile(
          "\\+[0-9 ().-]{9,20}|[0-9]? ?\\(?[0-9]{3}\\)?[ ./-]+[0-9]{3}[ .-]+[0-9]{2}["
              + " -]?[0-9]{2}|[78][3489][0-9]{9}|9[0-9]{9}");
  private static final Pattern FRACTION =
      Pattern.compile("\\p{Sc}? ?-?[0-9][0-9, ]*\\.[0-9]+|-?[0-9]+,[0-9]{1,2}");
  private static final Pattern CODE =
      Pattern.compile("(?=.*[0-9])(?!.*\\p{L}{4})[\\p{L}0-9 ./-]{1,24}");
  private static final Pattern WITH_INITIALS =
      Pattern.compile("[\\p{L}'-]{2,},? (?:\\p{Lu}\\. ?){1,2}|(?:\\p{Lu}\\. ?){1,2}[\\p{L}'-]{2,}");
  private static final Pattern TIME = Pattern.compile(".*[0-9]:(?!00:00)[0-9]{2}:[0-9]{2}.*");

  /** The first pattern that fits the {@link LatinText#words} of a column's name gives its kind. */
  private static final List<Map.Entry<ValueKind, Pattern>> HEADINGS =
      List.of(
          heading(
              ValueKind.IGNORE,
              "(?:created|updated|modified|loaded|registered)(?: at|"
                  + " on)?|timestamp|^source$|^system$|source system|istochnik"),
          heading(ValueKind.EMAIL, "e?mail[0-9]?|pochta"),
          heading(
              ValueKind.PHONE, "(?:tele)?phone[0-9]?s?|tel|mobile|cell|msisdn|fax|telefon[0-9]?"),
          heading(
              ValueKind.LABEL,
              "birth ?place|place of birth|mesto|city|town|suburb|country|state|region|gorod"),
          heading(
              ValueKind.BIRTH_DATE,
              "dob|birth|birthday|birthdate|bday|bdate|born|rozhdeniia|dr|geburtsdatum"),
          heading(ValueKind.SEX, "sex|gender|pol"),
          heading(
              ValueKind.IDENTIFIER,
              "inn|snils|ogrn|ogrnip|ssn|soc sec|social security|tax"
                  + " ?(?:id|no|number|code)|tin|ein|vat|nino|nhs|passport|pasport|national"
                  + " id|lei|duns|isbn|ean|upc|gtin|doi|(?:registration|reg|company)"
                  + " (?:no|number)"),
          heading(ValueKind.IDENTIFIER, "mpn|(?:model|part) ?(?:no|number)"),
          heading(
              ValueKind.CODE,
              "zip|zipcode|postcode|postal|indeks|kpp|year|(?:street|house) (?:no|number)"),
          heading(
              ValueKind.FULL_NAME, "fio|f i o|familiia (?:i |imia)\\w*|first and (?:last|surname)"),
          heading(ValueKind.GIVEN_NAME, "imia (?:i )?otchestvo"),
          heading(ValueKind.MIDDLE_NAME, "middle ?name|middle|patronymic|otchestvo"),
          heading(
              ValueKind.GIVEN_NAME,
              "(?:first|given|fore|f) ?names?|^first$|^given$|^imia$|vorname|prenom"),
          heading(ValueKind.FAMILY_NAME, "(?:last|family|sur|l) ?name|^last$|familiia|nachname"),
          heading(ValueKind.ADDRESS, "address[0-9]?|addr|street|adres|ulitsa"),
          heading(
              ValueKind.COMPANY,
              "company|organi[sz]ation|org|employer|firm|legal name|business"
                  + " name|organizatsi\\w+|kompani\\w+|kontragent"),
          heading(ValueKind.NUMBER, "price|amount|cost|lat|latitude|lng|lon|longitude|tsena"));

  private static final Pattern NAME =
      Pattern.compile("\\b(?:name|fullname|customer|client|nazvanie|naimenovanie|klient)\\b");

  private static final Pattern OFFICER =
      Pattern.compile("dire[ck]tor|ceo|owner|manager|head|rukovoditel|[ck]onta[ck]t");

  private final List<String> sample;
  private final EncodedColumn column;

  private ValueKindDetector(EncodedColumn column) {
    this.column = column;
    String[] values = column.values();
    int step = Math.max(1, values.length / SAMPLE);
    this.sample =
        IntStream.iterate(0, i -> i < values.length, i -> i + step)
            .mapToObj(i -> values[i].substring(0, Math.min(values[i].length(), SAMPLE)).strip())
            .filter(value -> !PlaceholderValues.isBlank(value))
            .toList();
  }

  private static Map.Entry<ValueKind, Pattern> heading(ValueKind kind, String words) {
    return Map.entry(kind, Pattern.compile("\\b(?:" + words + ")\\b"));
  }

  /** Returns the kind of each column, in their order. Those in {@code chosen} stay as they are. */
  static Map<String, ValueKind> kinds(List<EncodedColumn> columns, Map<String, ValueKind> chosen) {
    Map<String, ValueKind> kinds = new LinkedHashMap<>();
    for (EncodedColumn column : columns) {
      ValueKind kind = chosen.get(column.name());
      kinds.put(column.name(), kind != null ? kind : new ValueKindDetector(column).kind());
    }
    int mostNamed =
        columns.stream()
            .filter(column -> namesThings(column, requireNonNull(kinds.get(column.name()))))
            .mapToInt(ValueKindDetector::filled)
            .max()
            .orElse(0);
    for (EncodedColumn column : columns) {
      // Where every site has a name and a few have a person's too, the records are of sites.
      if (requireNonNull(kinds.get(column.name())).isPersonName()
          && !chosen.containsKey(column.name())
          && headed(column) == null
          && !NAME.matcher(title(column)).find()
          && filled(column) * 2 < mostNamed) {
        kinds.put(column.name(), ValueKind.LABEL);
      }
    }
    for (EncodedColumn column : columns) {
      if (!chosen.containsKey(column.name()) && namesSomebodyElse(column, columns, kinds)) {
        kinds.put(column.name(), ValueKind.LABEL);
      }
    }
    Map<String, ValueKind> alone = new LinkedHashMap<>(kinds);
    for (EncodedColumn column : columns) {
      if (!chosen.containsKey(column.name())) {
        kinds.put(column.name(), new ValueKindDetector(column).inContext(alone));
      }
    }
    return kinds;
  }

  /** A customer's record may name a manager or a spouse too, whose name is not the customer's. */
  private static boolean namesSomebodyElse(
      EncodedColumn column, List<EncodedColumn> columns, Map<String, ValueKind> kinds) {
    if (kinds.get(column.name()) != ValueKind.FULL_NAME) {
      return false;
    }
    boolean isEarlier = true;
    for (EncodedColumn other : columns) {
      isEarlier &= !other.name().equals(column.name());
      ValueKind kind = kinds.get(other.name());
      int own = column.values().length;
      int others = other.values().length;
      if ((kind == ValueKind.FULL_NAME || kind == ValueKind.FAMILY_NAME)
          && (others > 2 * own || (kind == ValueKind.FULL_NAME && isEarlier && own <= 2 * others))
          && disagree(column, other)) {
        return true;
      }
    }
    return false;
  }

  /** Returns whether most records that fill the first column have other words in the second. */
  private static boolean disagree(EncodedColumn column, EncodedColumn other) {
    int[] filled =
        IntStream.range(0, column.size())
            .filter(record -> !column.get(record).isEmpty())
            .limit(SAMPLE)
            .toArray();
    long different =
        Arrays.stream(filled)
            .filter(record -> !other.get(record).isEmpty())
            .filter(
                record -> Collections.disjoint(words(column.get(record)), words(other.get(record))))
            .count();
    return different / (double) filled.length > 0.6;
  }

  private static List<String> words(String value) {
    return LatinText.split(LatinText.sounds(value));
  }

  private static boolean namesThings(EncodedColumn column, ValueKind kind) {
    return kind == ValueKind.COMPANY
        || (kind == ValueKind.TEXT && NAME.matcher(title(column)).find());
  }

  private static int filled(EncodedColumn column) {
    return Arrays.stream(column.counts()).sum();
  }

  /** What a bare "name" or a bare date means depends on what stands beside it. */
  private ValueKind inContext(Map<String, ValueKind> kinds) {
    ValueKind kind = requireNonNull(kinds.get(column.name()));
    Collection<ValueKind> all = kinds.values();
    boolean hasFamily = all.contains(ValueKind.FAMILY_NAME);
    boolean hasPeople = all.stream().anyMatch(ValueKind::isPersonName);
    if (kind.isPersonName() && OFFICER.matcher(title(column)).find()) {
      // After a company's own name, that of its director only describes it.
      int company = List.copyOf(all).indexOf(ValueKind.COMPANY);
      // So does one before it, where the record has a tax number and no way to reach the person.
      boolean isOfCompanies =
          company < List.copyOf(kinds.keySet()).indexOf(column.name())
              || (all.contains(ValueKind.IDENTIFIER)
                  && all.stream().noneMatch(one -> one.isContact() || one == ValueKind.BIRTH_DATE));
      return company >= 0 && isOfCompanies ? ValueKind.LABEL : kind;
    }
    if (kind == ValueKind.GIVEN_NAME
        && !hasFamily
        && !all.contains(ValueKind.FULL_NAME)
        && share(value -> value.contains(" ")) > 0.5) {
      return ValueKind.FULL_NAME;
    }
    if (kind == ValueKind.COMPANY
        && headed(column) == null
        && share(ValueKindDetector::hasLegalForm) < 0.25
        && (hasFamily || all.contains(ValueKind.BIRTH_DATE) || all.contains(ValueKind.SEX))) {
      return hasFamily && share(value -> value.contains(" ")) < 0.5
          ? ValueKind.GIVEN_NAME
          : ValueKind.FULL_NAME;
    }
    if (kind == ValueKind.TEXT
        && NAME.matcher(title(column)).find()
        && !hasPeople
        && (all.contains(ValueKind.ADDRESS) || all.contains(ValueKind.PHONE))) {
      return ValueKind.COMPANY;
    }
    boolean isBirthday =
        kind == ValueKind.DATE
            && hasPeople
            && !all.contains(ValueKind.BIRTH_DATE)
            && !all.contains(ValueKind.COMPANY)
            && share(value -> DateNormaliser.normalise(value, false).compareTo("2000") < 0) > 0.4;
    return isBirthday ? ValueKind.BIRTH_DATE : kind;
  }

  private static String title(EncodedColumn column) {
    return LatinText.words(CAMEL_CASE.matcher(column.name()).replaceAll(" "));
  }

  private static @Nullable ValueKind headed(EncodedColumn column) {
    String title = title(column);
    return HEADINGS.stream()
        .filter(heading -> heading.getValue().matcher(title).find())
        .map(Map.Entry::getKey)
        .findFirst()
        .orElse(null);
  }

  private ValueKind kind() {
    ValueKind headed = headed(column);
    if (sample.isEmpty()) {
      return ValueKind.IGNORE;
    }
    double emails = share(ValueNormaliser.EMAIL.asMatchPredicate());
    // A column of contacts may hold a phone in some records and an address in others.
    if (emails > 0.5 || (emails > 0.1 && emails + share(PHONE.asMatchPredicate()) > 0.6)) {
      return ValueKind.EMAIL;
    }
    return headed != null && fits(headed) ? headed : byValues();
  }

  /** Keeps names such as "email_verified" and "phone_type" from being taken at their word. */
  private boolean fits(ValueKind kind) {
    return switch (kind) {
      case EMAIL -> share(value -> value.contains("@")) > 0.2;
      case PHONE -> share(value -> digits(value) >= 4) > 0.5;
      case IDENTIFIER -> share(value -> digits(value) >= 2) > 0.5;
      case BIRTH_DATE -> share(value -> digits(value) >= 4) > 0.5;
      case NUMBER -> share(value -> digits(value) > 0) > 0.5;
      case COMPANY, ADDRESS -> share(CODE.asMatchPredicate()) < 0.8;
      default -> true;
    };
  }

  private ValueKind byValues() {
    double distinct = column.values().length / (double) filled(column);
    if (share(DateNormaliser::isDate) > 0.7) {
      return share(TIME.asMatchPredicate()) > 0.5 ? ValueKind.IGNORE : ValueKind.DATE;
    }
    if (share(PHONE.asMatchPredicate()) > 0.6) {
      return ValueKind.PHONE;
    }
    if (share(value -> ValueNormaliser.WEB_PREFIX.matcher(value).lookingAt()) > 0.3) {
      return ValueKind.LABEL;
    }
    if (share(FRACTION.asMatchPredicate()) > 0.5) {
      return ValueKind.NUMBER;
    }
    if (share(CODE.asMatchPredicate()) > 0.8) {
      // One that never repeats is a row's own number, and near values would only mislead.
      return distinct == 1
          ? ValueKind.IGNORE
          : distinct > 0.2 && share(value -> digits(value) >= 7) > 0.8
              ? ValueKind.IDENTIFIER
              : ValueKind.CODE;
    }
    return share(ValueNormaliser::isSex) > 0.6 ? ValueKind.SEX : byWords();
  }

  private ValueKind byWords() {
    List<List<String>> words = sample.stream().map(ValueKindDetector::words).toList();
    double length = words.stream().mapToInt(List::size).average().orElse(0);
    boolean isName = NAME.matcher(title(column)).find();
    // N.V. and S.A. look like initials, and the initial O. sounds like a legal form.
    if (share(WITH_INITIALS.asMatchPredicate()) > 0.5
        && share(ValueKindDetector::hasLegalForm) <= 0.5) {
      return ValueKind.FULL_NAME;
    }
    if (length < 8 && share(ValueKindDetector::hasLegalForm) > 0.25) {
      boolean isFormAlone =
          share(value -> PhraseDictionary.LEGAL_FORMS.apply(LatinText.sounds(value)).isEmpty())
              > 0.5;
      return isFormAlone ? ValueKind.LABEL : ValueKind.COMPANY;
    }
    if (length < 14
        && share(
                value ->
                    digits(value) > 0
                        && PhraseDictionary.STREET_WORDS.occursIn(LatinText.sounds(value)))
            > 0.5) {
      return ValueKind.ADDRESS;
    }
    double given = share(words, GivenNames::isKnown);
    double patronymic = share(words, PersonName::isPatronymic);
    if (length < 1.5) {
      if (patronymic > 0.5 || (given > 0.3 && sample.size() > 2)) {
        return patronymic > 0.5 ? ValueKind.MIDDLE_NAME : ValueKind.GIVEN_NAME;
      }
      if (share(words, PersonName::isSlavic) > 0.5) {
        return ValueKind.FAMILY_NAME;
      }
    } else if (length < 4 && Math.max(given, patronymic) > 0.25) {
      return ValueKind.FULL_NAME;
    }
    boolean hasFewValues = column.values().length * 20L < column.size();
    if (length >= 4.5 && !hasFewValues) {
      return ValueKind.TEXT;
    }
    return isName
        ? ValueKind.COMPANY
        : length >= 3 && !hasFewValues ? ValueKind.TEXT : ValueKind.LABEL;
  }

  private static boolean hasLegalForm(String value) {
    return PhraseDictionary.LEGAL_FORMS.occursIn(LatinText.sounds(value));
  }

  private static long digits(String value) {
    return value.chars().filter(Character::isDigit).count();
  }

  private double share(Predicate<String> test) {
    return sample.stream().filter(test).count() / (double) sample.size();
  }

  private static double share(List<List<String>> values, Predicate<String> word) {
    return values.stream().filter(words -> words.stream().anyMatch(word)).count()
        / (double) values.size();
  }
}
