package org.jadios.core.config;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jadios.NotFoundException;
import org.jadios.UsageException;
import org.jadios.parameter.Spelling;
import org.jadios.storage.StoragePath;

/**
 * A parsed ADIOS2 configuration file, XML or YAML, which gives each IO its configuration. {@link IoConfig} says when
 * each kind of mistake in it is reported.
 */
public final class ConfigFile {
    static final int LARGEST = 2 << 20;

    private static final int MOST_WARNINGS = 20;

    private final Path file;
    private final List<IoSection> sections;
    private final int rank;

    private ConfigFile(Path file, List<IoSection> sections, int rank) {
        this.file = file;
        this.sections = sections;
        this.rank = rank;
    }

    /** Returns the file's bytes, which one rank reads for all. */
    public static byte[] read(Path file) {
        byte[] content;
        try {
            content = StoragePath.of(file).readStart(LARGEST + 1);
        } catch (NotFoundException e) {
            throw new NotFoundException("There is no configuration file " + file, e);
        }
        if (content.length > LARGEST) {
            throw new UsageException(file + ": a configuration file has at most " + LARGEST + " bytes");
        }
        return content;
    }

    /** Parses the bytes of the given file, which is not opened. */
    public static ConfigFile parse(Path file, byte[] content) {
        return parse(file, content, 0);
    }

    /** Like {@link #parse(Path, byte[])}, for the given rank. Only rank 0 logs warnings. */
    public static ConfigFile parse(Path file, byte[] content, int rank) {
        List<String> warnings = new ArrayList<>();
        Consumer<String> limitedWarnings = warning -> {
            if (warnings.size() < MOST_WARNINGS) {
                warnings.add(warning);
            }
        };
        String name = Spelling.normalize(file.toString());
        List<IoSection> sections;
        if (name.endsWith(".xml")) {
            sections = XmlConfigReader.sections(DocumentParser.xml(file, content), limitedWarnings);
        } else if (name.endsWith(".yaml") || name.endsWith(".yml")) {
            sections = YamlConfigReader.sections(DocumentParser.yaml(file, content), limitedWarnings);
        } else {
            throw new UsageException(file + ": the name of a configuration file ends in .xml, .yaml or .yml");
        }
        if (sections.isEmpty()) {
            warnings.add(file + " configures no IO");
        }
        warnings.forEach(ConfigWarnings.forRank(rank));
        return new ConfigFile(file, sections, rank);
    }

    /** Returns a new configuration for the IO of the given name. Later sections of that name add to earlier ones. */
    public IoConfig io(String name, List<? extends EngineDeclaration> engines) {
        IoConfig config = new IoConfig(name, rank, engines);
        List<String> names = sections.stream().map(IoSection::name).toList();
        if (!names.contains(name)) {
            // Most programs have IOs that their file does not mention, so warn only of a likely typo.
            names.stream()
                    .filter(other -> Spelling.isTypo(other, name))
                    .findFirst()
                    .ifPresent(near -> ConfigWarnings.forRank(rank)
                            .accept("%s has no IO %s, which keeps its defaults; it has %s"
                                    .formatted(file, Spelling.quote(name), Spelling.quote(near))));
        }
        sections.stream().filter(section -> section.name().equals(name)).forEach(config::apply);
        return config;
    }
}
