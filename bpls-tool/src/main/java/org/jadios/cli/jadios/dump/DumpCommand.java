package org.jadios.cli.jadios.dump;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jadios.Attribute;
import org.jadios.Kind;
import org.jadios.NotFoundException;
import org.jadios.ReadEngine;
import org.jadios.UnsupportedException;
import org.jadios.UsageException;
import org.jadios.Variable;
import org.jadios.cli.data.StructFields;
import org.jadios.cli.data.VariablePart;
import org.jadios.cli.jadios.common.DisplayText;
import org.jadios.cli.jadios.common.InputOptions;
import org.jadios.cli.jadios.common.JadiosExitCode;
import org.jadios.cli.jadios.common.NameOptions;
import org.jadios.cli.jadios.common.ProgressBar;
import org.jadios.cli.jadios.common.RegionOptions;
import org.jadios.cli.jadios.common.StepOptions;
import org.jadios.cli.jadios.common.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code jadios dump}: prints a dataset as h5dump would, if it were an HDF5 file in ADIOS2's layout. */
@Command(
        name = "dump",
        header = "Print a dataset in h5dump's layout.",
        description = "A step is a group, and a local array is a group of blocks."
                + " Attributes are at the root, and again in each step in which they change.",
        footer = {
            "  jadios dump -H sim.bp",
            "  jadios dump sim.bp -v T --step -1 -s 10,20 -c 2,4",
            "  jadios dump sim.h5 -v time -m %%.17g"
        })
public final class DumpCommand implements Callable<Integer> {
    private final Terminal terminal;
    private final List<String> unreadable = new ArrayList<>();

    @Parameters(paramLabel = "DATASET", description = "A BP5, BP4, BP3 or HDF5 dataset.")
    private Path dataset = Path.of("");

    @Option(
            names = {"-H", "--header"},
            description = "Print no data.")
    private boolean headerOnly;

    @Mixin
    private NameOptions names = new NameOptions();

    @Mixin
    private StepOptions steps = new StepOptions();

    @Mixin
    private RegionOptions region = new RegionOptions();

    @Option(
            names = {"-m", "--format"},
            paramLabel = "FORMAT",
            description = "The C format of floating-point numbers. Default: %%g.")
    private @Nullable String format;

    @Option(
            names = {"-w", "--width"},
            paramLabel = "N",
            description = "The width of lines, or 0 for no limit. Default: 80, or with --format one element.")
    private @Nullable Integer width;

    @Mixin
    private InputOptions source = new InputOptions();

    /** Creates the command. */
    public DumpCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if ((region.hasBox() || region.hasBlock()) && !names.isGiven()) {
            throw new UsageException("--start, --count and --block need --variable");
        }
        try (ReadEngine in = source.open(dataset);
                ProgressBar progress = new ProgressBar(terminal, "dump")) {
            progress.hideIfOutputIsTerminal();
            DdlPrinter ddl = new DdlPrinter(terminal.out(), style(), progress);
            long[] dumped = steps.of(in);
            NameOptions.Chosen chosen = names.of(dumped, in);
            if (names.isGiven()) {
                checkSelection(in, chosen, dumped);
            }
            terminal.println(in.info().format() + " " + DisplayText.quote(dataset.toString()) + " {");
            if (names.isGiven()) {
                dumpVariables(in, chosen, dumped, ddl, progress);
            } else {
                dumpTree(in, chosen, dumped, ddl, progress);
            }
            terminal.println("}");
        }
        if (!unreadable.isEmpty() && !headerOnly) {
            throw new UnsupportedException(unreadable.get(0) + ". --exclude leaves it out");
        }
        return JadiosExitCode.OK;
    }

    private DdlPrinter.Style style() {
        int columns = Objects.requireNonNullElse(width, format == null ? 80 : 1);
        return new DdlPrinter.Style(Objects.requireNonNullElse(format, "%g"), columns, !headerOnly, region.hasBox());
    }

    /** Checks the selection, so that an invalid one fails before anything is printed. */
    private void checkSelection(ReadEngine in, NameOptions.Chosen chosen, long[] dumped) {
        for (long step : dumped) {
            List<Variable<?>> variables = chosen.at(in, step);
            if (!variables.isEmpty()) {
                parts(in, variables, step);
                return;
            }
        }
        throw new NotFoundException("The chosen steps of " + dataset + " hold none of the chosen variables");
    }

    private void dumpTree(
            ReadEngine in, NameOptions.Chosen chosen, long[] dumped, DdlPrinter ddl, ProgressBar progress) {
        ddl.open("GROUP", "/");
        Map<String, Attribute> shown = dumped.length == 0 ? in.attributes() : in.attributes(dumped[0]);
        dumpChanges(shown, Map.of(), chosen, ddl);
        for (int i = 0; i < dumped.length; i++) {
            long step = dumped[i];
            ddl.open("GROUP", "Step" + step);
            Map<String, Attribute> current = in.attributes(step);
            dumpChanges(current, shown, chosen, ddl);
            shown = current;
            List<Variable<?>> variables = chosen.at(in, step);
            progress.begin(i, dumped.length, VariablePart.elementCount(parts(in, variables, step)));
            variables.forEach(variable -> dump(in, variable, step, "", Map.of(), ddl));
            ddl.close();
        }
        ddl.close();
    }

    private static void dumpChanges(
            Map<String, Attribute> current, Map<String, Attribute> shown, NameOptions.Chosen chosen, DdlPrinter ddl) {
        current.forEach((name, attribute) -> {
            if (chosen.hasAttribute(name) && !attribute.equals(shown.get(name))) {
                ddl.attribute(name, attribute);
            }
        });
    }

    private void dumpVariables(
            ReadEngine in, NameOptions.Chosen chosen, long[] dumped, DdlPrinter ddl, ProgressBar progress) {
        for (int i = 0; i < dumped.length; i++) {
            long step = dumped[i];
            List<Variable<?>> variables = chosen.at(in, step);
            progress.begin(i, dumped.length, VariablePart.elementCount(parts(in, variables, step)));
            Set<String> structs = StructFields.withAll(in.variables(step)).stream()
                    .filter(StructFields::hasFields)
                    .map(Variable::name)
                    .collect(Collectors.toSet());
            for (Variable<?> variable : variables) {
                Map<String, Attribute> own = new TreeMap<>();
                in.attributes(step).forEach((name, attribute) -> {
                    String owner = chosen.ownerOf(name);
                    // A field shows the attributes of its struct too.
                    if (!owner.isEmpty()
                            && chosen.hasAttribute(name)
                            && (owner.equals(variable.name())
                                    || (structs.contains(owner)
                                            && variable.name().startsWith(owner + "/")))) {
                        own.put(name.substring(owner.length() + 1), attribute);
                    }
                });
                dump(in, variable, step, "/Step" + step + "/", own, ddl);
            }
        }
    }

    private List<VariablePart> parts(ReadEngine in, List<Variable<?>> variables, long step) {
        return variables.stream()
                .filter(variable -> variable.unreadableReason().isEmpty())
                .flatMap(variable -> region.parts(in, variable, step).stream())
                .toList();
    }

    private void dump(
            ReadEngine in, Variable<?> variable, long step, String folder, Map<String, Attribute> own, DdlPrinter ddl) {
        boolean inBlocks = variable.kind() == Kind.LOCAL_ARRAY || region.hasBlock();
        ddl.open(inBlocks ? "GROUP" : "DATASET", folder + variable.name());
        variable.unreadableReason().ifPresent(reason -> {
            ddl.comment(reason);
            unreadable.add("Cannot read '" + variable.name() + "' of " + dataset + ": " + reason);
        });
        List<VariablePart> parts = parts(in, List.of(variable), step);
        if (inBlocks) {
            own.forEach(ddl::attribute);
            for (VariablePart part : parts) {
                ddl.open("DATASET", "Block" + part.block());
                ddl.dataset(
                        part, in.blocks(variable, step).get(part.block()).box().count());
                ddl.close();
            }
        } else {
            parts.forEach(part -> ddl.dataset(part, in.shape(variable, step)));
            own.forEach(ddl::attribute);
        }
        ddl.close();
    }
}
