package dev.tideline.common.db;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.tideline.common.model.Misfit;
import java.io.IOException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** JSON and XML in columns that keep its content but not its layout. */
public final class Documents {
    /** As many digits as PostgreSQL's numbers can have. */
    private static final int LONGEST_NUMBER = 150_000;

    private static final Pattern XML_DECLARATION = Pattern.compile("^<\\?xml\\s[^>]*>\n?");
    private static final JsonMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxStringLength(Integer.MAX_VALUE)
                            .maxNameLength(Integer.MAX_VALUE)
                            .maxNumberLength(LONGEST_NUMBER)
                            .build())
                    .build())
            .enable(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS, DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .build();

    private Documents() {}

    /**
     * Refuses a name that is repeated in an object, of which the engine would keep one, and compares by content.
     *
     * @param keepsNumber whether the engine gives back the value of a number that is spelled like this
     */
    public static Mapping parsedJson(Mapping text, Predicate<String> keepsNumber) {
        return text.withGuard(value -> {
                    requireKept(value, keepsNumber);
                    return text.guard().stored(value);
                })
                .withComparable(value -> content(value).orElse(value));
    }

    /** Compares XML by its elements, attributes and text, whatever its quotes, entities and empty tags look like. */
    public static Mapping parsedXml(Mapping text) {
        return text.withComparable(Documents::xmlContent);
    }

    /** For an engine that keeps XML as text, except that it rewrites or drops the declaration. */
    public static Mapping textXml(Mapping text) {
        return text.withComparable(Documents::withoutDeclaration);
    }

    private static String withoutDeclaration(String xml) {
        return XML_DECLARATION.matcher(xml).replaceFirst("");
    }

    private static void requireKept(String json, Predicate<String> keepsNumber) {
        int roots = 0;
        try (JsonParser parser = JSON.createParser(json)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isNumeric() && !keepsNumber.test(parser.getText())) {
                    throw new Misfit("the JSON holds a number that the column would round; a text column keeps it");
                }
                roots += parser.getParsingContext().inRoot() ? 1 : 0;
            }
        } catch (IOException | NumberFormatException e) {
            roots = 0;
        }
        if (roots != 1) {
            throw new Misfit("the text is not JSON, is nested too deeply, or repeats a name within an object");
        }
    }

    private static String xmlContent(String xml) {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_COALESCING, true);
        List<String> parts = new ArrayList<>();
        try {
            XMLStreamReader reader =
                    factory.createXMLStreamReader(new StringReader("<r>" + withoutDeclaration(xml) + "</r>"));
            while (reader.hasNext()) {
                parts.add(reader.next() + ":"
                        + (reader.hasName() ? reader.getName() : reader.hasText() ? reader.getText() : ""));
                if (reader.getEventType() == XMLStreamConstants.PROCESSING_INSTRUCTION) {
                    parts.add(reader.getPITarget() + " " + reader.getPIData());
                } else if (reader.isStartElement()) {
                    IntStream.range(0, reader.getAttributeCount())
                            .mapToObj(i -> reader.getAttributeName(i) + "=" + reader.getAttributeValue(i))
                            .sorted()
                            .forEach(parts::add);
                }
            }
        } catch (XMLStreamException e) {
            return xml;
        }
        return String.join("\0", parts);
    }

    private static Optional<String> content(String json) {
        try {
            return Optional.of(JSON.writeValueAsString(plain(JSON.readValue(json, Object.class))));
        } catch (JsonProcessingException | NumberFormatException e) {
            return Optional.empty();
        }
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof Map<?, ?> object) {
            Map<Object, @Nullable Object> members = new HashMap<>();
            object.forEach((name, member) -> members.put(name, plain(member)));
            return members;
        }
        if (value instanceof List<?> array) {
            List<@Nullable Object> elements = new ArrayList<>();
            array.forEach(element -> elements.add(plain(element)));
            return elements;
        }
        return value instanceof Number number ? new BigDecimal(number.toString()).stripTrailingZeros() : value;
    }
}
