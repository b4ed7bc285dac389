package org.jadios.core.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.xml.XmlFactory;
import com.fasterxml.jackson.dataformat.xml.deser.FromXmlParser;
import com.fasterxml.jackson.dataformat.yaml.YAMLAnchorReplayingFactory;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import org.jadios.AdiosException;
import org.jadios.UsageException;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** Parses the text of an XML or YAML configuration file into a tree of {@link ConfigNode}s, with Jackson. */
final class DocumentParser {
    static final int MOST_NODES = 200_000;
    static final int DEEPEST = 32;

    private final Path file;
    private final JsonParser parser;
    private int nodes;

    private DocumentParser(Path file, JsonParser parser) {
        this.file = file;
        this.parser = parser;
    }

    /** Returns the root element. Nothing outside the given bytes is ever read. */
    static ConfigNode xml(Path file, byte[] content) {
        XmlFactory factory = new XmlFactory();
        factory.getXMLInputFactory().setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.getXMLInputFactory().setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        try (FromXmlParser parser = (FromXmlParser) factory.createParser(withoutComments(content))) {
            String root = parser.getStaxReader().getLocalName();
            List<ConfigNode> roots = new DocumentParser(file, parser).roots(root);
            // Jackson stops at the root's end, and would not notice an IO that was pasted below it.
            while (parser.getStaxReader().hasNext()) {
                parser.getStaxReader().next();
            }
            return roots.get(0);
        } catch (IOException | XMLStreamException | RuntimeException e) {
            throw malformed(file, "XML", content, e);
        }
    }

    /** Returns the items of the top-level list. */
    static List<ConfigNode> yaml(Path file, byte[] content) {
        try (JsonParser parser =
                new YAMLAnchorReplayingFactory().createParser(new UnicodeReader(new ByteArrayInputStream(content)))) {
            return new DocumentParser(file, parser).roots("");
        } catch (IOException | RuntimeException e) {
            throw malformed(file, "YAML", content, e);
        }
    }

    /**
     * Blanks comments, and a declaration that does not come first, keeping the lines. ADIOS2's parser allows
     * {@code --} in a comment and a licence above the declaration, so real files have both, though XML forbids them.
     */
    private static byte[] withoutComments(byte[] content) {
        String bytes = new String(content, ISO_8859_1);
        byte[] result = content.clone();
        int end = 0;
        for (int start; (start = bytes.indexOf("<!--", end)) >= 0 && (end = bytes.indexOf("-->", start + 4)) >= 0; ) {
            blank(result, start, end + 3);
        }
        int declaration = new String(result, ISO_8859_1).indexOf("<?xml");
        if (declaration > 0) {
            blank(result, declaration, bytes.indexOf("?>", declaration) + 2);
        }
        return result;
    }

    private static void blank(byte[] bytes, int from, int to) {
        for (int i = from; i < to; i++) {
            if (bytes[i] != '\n' && bytes[i] != '\r') {
                bytes[i] = ' ';
            }
        }
    }

    private List<ConfigNode> roots(String name) throws IOException {
        List<ConfigNode> roots = new ArrayList<>();
        while (parser.nextToken() != null) {
            read(name, here(), roots, 0);
        }
        return roots;
    }

    /** Adds the value at the current token, or each of its items if it is a list. */
    private void read(String name, String origin, List<ConfigNode> into, int depth) throws IOException {
        if (++nodes > MOST_NODES || depth > DEEPEST) {
            throw new UsageException("%s: a configuration has at most %s entries, nested %s deep"
                    .formatted(origin, MOST_NODES, DEEPEST));
        }
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_ARRAY) {
            while (next() != JsonToken.END_ARRAY) {
                read(name, here(), into, depth + 1);
            }
        } else if (token == JsonToken.START_OBJECT) {
            List<ConfigNode> children = new ArrayList<>();
            while (next() != JsonToken.END_OBJECT) {
                String child = parser.currentName();
                String line = here();
                next();
                read(child, line, children, depth + 1);
            }
            into.add(new ConfigNode(name, "", children, origin));
        } else {
            boolean absent = token == JsonToken.VALUE_NULL && !namesNullEngine(name);
            into.add(new ConfigNode(name, absent ? "" : parser.getText(), List.of(), origin));
        }
    }

    /** To YAML, the engine Null is no value. In lower case it stays that, as programs write it so, and no output must be lost. */
    private boolean namesNullEngine(String key) throws IOException {
        return (key.equalsIgnoreCase("Type") || key.equalsIgnoreCase("Engine"))
                && List.of("Null", "NULL").contains(parser.getText());
    }

    private JsonToken next() throws IOException {
        JsonToken token = parser.nextToken();
        if (token == null) {
            throw new UsageException(here() + ": the file ends too early");
        }
        return token;
    }

    private String here() {
        return at(file, parser.currentTokenLocation().getLineNr());
    }

    private static String at(Path file, int line) {
        return line > 0 ? file + ", line " + line : file.toString();
    }

    private static AdiosException malformed(Path file, String form, byte[] content, Exception failure) {
        if (failure instanceof AdiosException ours) {
            return ours;
        }
        int line = 0;
        String reason = failure.toString();
        // The innermost cause has the most exact position and reason.
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            reason = Objects.requireNonNullElse(cause.getMessage(), reason);
            if (cause instanceof MarkedYAMLException yaml && yaml.getProblemMark() != null) {
                line = yaml.getProblemMark().getLine() + 1;
                reason = yaml.getProblem();
            } else if (cause instanceof XMLStreamException xml && xml.getLocation() != null) {
                line = xml.getLocation().getLineNumber();
            } else if (cause instanceof JsonProcessingException json) {
                line = Objects.requireNonNullElse(json.getLocation(), JsonLocation.NA)
                        .getLineNr();
            }
        }
        return new UsageException(
                "%s: not valid %s: %s%s"
                        .formatted(
                                at(file, line), form, reason.lines().findFirst().orElse(""), hiddenCause(content)),
                failure);
    }

    /** Text from a web page often has no-break spaces, which look like blanks and which neither parser takes for one. */
    private static String hiddenCause(byte[] content) {
        String text = new String(content, UTF_8);
        int at = text.indexOf('\u00a0');
        return at < 0
                ? ""
                : " (line %s has a no-break space)"
                        .formatted(text.substring(0, at + 1).lines().count());
    }
}
