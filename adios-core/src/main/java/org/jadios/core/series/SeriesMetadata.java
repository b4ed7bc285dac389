package org.jadios.core.series;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.StringsAsChars;
import org.jadios.core.engine.VariableSpec;
import org.jspecify.annotations.Nullable;

/**
 * The metadata of a series: a list of files, of which each is a step. A file is opened when its step is asked for, and a few
 * stay open. Closing this closes them, after which it can be used again.
 */
final class SeriesMetadata implements MetadataSource {
    private static final int OPEN_FILES = 4;

    private final Series series;
    private final Settings settings;
    private final FileIdentities identities;
    private final List<SeriesFile> files = new ArrayList<>();
    private final Map<Long, OpenFile> open = new LinkedHashMap<>(16, 0.75f, true);

    /** By number, those of the files as they were first opened. */
    private final Map<Long, Long> fingerprints = new HashMap<>();

    /** The names of the variables in those files, as they are and without what varies between spellings. */
    private final Set<String> namesSeen = new HashSet<>();

    private final Set<String> stemsSeen = new HashSet<>();

    /** Known to rank 0 alone. */
    private Summary summary = new Summary("", "", false, false, false, List.of(), List.of());

    private String layout = "";

    /** On rank 0 of a stream. */
    private @Nullable SeriesFollower follower;

    /** A whole file, with its step and the translations of its names. */
    private record OpenFile(ExaminedFile examined, UnaryOperator<String> shown, UnaryOperator<String> stored) {}

    SeriesMetadata(Series series, Settings settings, FileIdentities identities) {
        this.series = series;
        this.settings = settings;
        this.identities = identities;
    }

    List<SeriesFile> files() {
        return files;
    }

    /** Takes the facts about the whole series from one whole file. */
    void describeBy(ExaminedFile file) {
        summary = file.source().summary();
        layout = file.source().layout();
    }

    /** Adds what is known of the series and not of one file. */
    void describe(boolean unclosed, List<String> notices) {
        summary = new Summary(
                summary.formatVersion(),
                summary.producer(),
                summary.columnMajor(),
                false,
                unclosed,
                List.copyOf(notices),
                List.of());
    }

    void followWith(SeriesFollower given) {
        follower = given;
    }

    @Override
    public Summary summary() {
        return summary;
    }

    @Override
    public String layout() {
        return layout;
    }

    @Override
    public long stepCount() {
        return files.size();
    }

    @Override
    public StepFile fileOf(long step) {
        SeriesFile file = files.get((int) step);
        return new StepFile(file.name(), file.number());
    }

    private OpenFile open(SeriesFile file) {
        OpenFile found = open.get(file.number());
        if (found != null) {
            return found;
        }
        if (open.size() == OPEN_FILES) {
            Iterator<OpenFile> oldest = open.values().iterator();
            oldest.next().examined.close();
            oldest.remove();
        }
        ExaminedFile examined =
                ExaminedFile.of(file, series.formats(), settings).requireWhole();
        try {
            found = read(examined);
        } catch (RuntimeException e) {
            examined.close();
            throw Failures.within(file.name(), e);
        }
        open.put(file.number(), found);
        return found;
    }

    private OpenFile read(ExaminedFile examined) {
        SeriesFile file = examined.file();
        MetadataSource source = examined.source();
        identities.check(file, examined.format());
        long fingerprint = source.fingerprint(0);
        Long first = fingerprints.get(file.number());
        if (first != null && first != fingerprint) {
            throw FileIdentities.overwritten(file);
        }
        if (first == null) {
            List<String> notices = new ArrayList<>(source.summary().damage());
            notices.addAll(source.harmlessDamage());
            if (!source.summary().unclosed()) {
                notices.addAll(source.summary().notices());
            }
            notices.forEach(notice -> Failures.warn(file.path() + ": " + notice));
        }
        boolean numbered = IterationNames.applyTo(
                settings.salvage() ? source.salvageAttributes(0, e -> {}) : source.attributes(0));
        OpenFile opened = new OpenFile(
                examined,
                numbered ? IterationNames.shown(file.number()) : UnaryOperator.identity(),
                numbered ? IterationNames.stored(file.number()) : UnaryOperator.identity());
        if (first == null) {
            for (VariableSpec<?> spec : examined.step().variables()) {
                String name = opened.shown.apply(spec.name());
                if (namesSeen.add(name)) {
                    stemsSeen.add(stem(name));
                }
            }
            fingerprints.put(file.number(), fingerprint);
        }
        return opened;
    }

    @Override
    public StoredStep step(long step) {
        return new Step(files.get((int) step));
    }

    @Override
    public Map<String, Attribute> attributes(long step) {
        if (step < 0) {
            return Map.of();
        }
        OpenFile file = open(files.get((int) step));
        return shown(file, file.examined.source().attributes(0));
    }

    @Override
    public Map<String, Attribute> salvageAttributes(long step, Consumer<DamagedException> report) {
        if (step < 0) {
            return Map.of();
        }
        try {
            OpenFile file = open(files.get((int) step));
            return shown(file, file.examined.source().salvageAttributes(0, report));
        } catch (DamagedException e) {
            report.accept(e);
            return Map.of();
        }
    }

    private static Map<String, Attribute> shown(OpenFile file, Map<String, Attribute> stored) {
        Map<String, Attribute> shown = new HashMap<>();
        stored.forEach((name, attribute) -> {
            String other = file.shown.apply(name);
            shown.put(other, attribute.withName(other));
        });
        return shown;
    }

    /** A lookup tries several spellings of a name. Once a file has shown which is used, the others are no reason to open all files. */
    @Override
    public boolean mayHave(String name) {
        return namesSeen.contains(name) || (fingerprints.size() < files.size() && !stemsSeen.contains(stem(name)));
    }

    private static String stem(String name) {
        int end = name.length() - (name.endsWith(StringsAsChars.SUFFIX) ? StringsAsChars.SUFFIX.length() : 0);
        return name.substring(end > 0 && name.startsWith("/") ? 1 : 0, end);
    }

    @Override
    public Writer refresh() {
        return follower == null ? Writer.CLOSED : follower.poll(files);
    }

    /** That of the first open, since rotation may remove a file that a stream has passed. */
    @Override
    public long fingerprint(long step) {
        SeriesFile file = files.get((int) step);
        if (!fingerprints.containsKey(file.number())) {
            try {
                open(file);
            } catch (DamagedException reportedWhenTheStepIsRead) {
                return 0;
            }
        }
        return fingerprints.getOrDefault(file.number(), 0L);
    }

    @Override
    public void close() {
        open.values().forEach(file -> file.examined.close());
        open.clear();
    }

    /** Knows its variables, and opens the file again if it is asked for their blocks after that was closed. */
    private final class Step implements StoredStep {
        private final SeriesFile file;
        private final Map<String, VariableSpec<?>> specs = new HashMap<>();
        private final boolean checked;
        private final boolean knowsWriters;

        Step(SeriesFile file) {
            this.file = file;
            OpenFile opened = open(file);
            for (VariableSpec<?> spec : opened.examined.step().variables()) {
                String name = opened.shown.apply(spec.name());
                specs.put(name, spec.withName(name));
            }
            checked = opened.examined.step().checked();
            knowsWriters = opened.examined.step().knowsWriters();
        }

        @Override
        public Collection<VariableSpec<?>> variables() {
            return specs.values();
        }

        @Override
        public @Nullable VariableSpec<?> spec(String name) {
            return specs.get(name);
        }

        @Override
        public StoredVariable variable(String name) {
            OpenFile opened = open(file);
            StoredVariable stored = opened.examined.step().variable(opened.stored.apply(name));
            return new StoredVariable(
                    stored.spec().withName(name),
                    stored.shape(),
                    stored.joinedDimension(),
                    stored.blocks(),
                    SeriesData.inFile(stored.content(), file, opened.examined.format()));
        }

        @Override
        public boolean checked() {
            return checked;
        }

        @Override
        public long weight() {
            return 1024 + 256L * specs.size();
        }

        @Override
        public boolean knowsWriters() {
            return knowsWriters;
        }
    }
}
