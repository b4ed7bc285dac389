package org.jadios.tests.faults;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.jadios.Adios;
import org.jadios.tests.support.Fuzzer;

/** A program that damages XML and YAML configuration files, and opens a writer with each result. */
final class ConfigurationFuzzer extends Fuzzer {
    private static final List<String> WORDS = List.of(
            "<",
            "/>",
            "\"",
            "&#0;",
            "&x;",
            "<!--",
            "-->",
            "<![CDATA[",
            "<?xml",
            "<io>",
            "a:b",
            "\n- ",
            "\n  ",
            ": ",
            "[",
            "{",
            "&a ",
            "*a",
            "<<: ",
            "!!binary ",
            "!x ",
            "? ",
            "~",
            "---\n",
            "-1",
            "9e99",
            "99999999999999999999");

    public static void main(String[] arguments) throws IOException {
        new ConfigurationFuzzer().fuzz(arguments);
    }

    @Override
    protected byte[] mutate(byte[] bytes) {
        if (random.nextBoolean()) {
            return flipOrTruncate(bytes);
        }
        StringBuilder text = new StringBuilder(new String(bytes, StandardCharsets.ISO_8859_1));
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            int at = random.nextInt(text.length());
            String part = text.substring(at, Math.min(text.length(), at + random.nextInt(60)));
            switch (random.nextInt(3)) {
                case 0 -> text.insert(at, WORDS.get(random.nextInt(WORDS.size())));
                case 1 -> text.delete(at, at + part.length());
                default -> text.insert(random.nextInt(text.length()), part);
            }
        }
        return text.toString().getBytes(StandardCharsets.ISO_8859_1);
    }

    @Override
    protected void read(Path file) {
        Adios.create(file)
                .declareIO("sim")
                .openWriter(file.resolveSibling("configured.bp"))
                .close();
    }
}
