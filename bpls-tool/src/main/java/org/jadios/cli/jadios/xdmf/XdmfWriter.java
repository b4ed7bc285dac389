package org.jadios.cli.jadios.xdmf;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jadios.DataType;
import org.jadios.UsageException;
import org.jadios.cli.jadios.xdmf.Frame.Axis;
import org.jadios.cli.jadios.xdmf.Frame.EvenAxis;
import org.jadios.cli.jadios.xdmf.Frame.Grid;
import org.jadios.cli.jadios.xdmf.Frame.ListedAxis;
import org.jadios.cli.jadios.xdmf.Frame.Mesh;
import org.jadios.cli.jadios.xdmf.Frame.Particles;
import org.jadios.cli.jadios.xdmf.Frame.StoredArray;
import org.jadios.cli.jadios.xdmf.Frame.Term;
import org.jadios.cli.jadios.xdmf.Frame.Values;

/** Writes frames as XDMF 2, in the forms that VTK's reader of that version gets right. */
final class XdmfWriter {
    private final XMLStreamWriter xml;
    private final Path folder;
    private int depth;

    private XdmfWriter(OutputStream out, Path folder) throws XMLStreamException {
        this.xml = XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out, "UTF-8");
        this.folder = folder;
    }

    /** Writes a document whose references to HDF5 files start at the given folder. */
    static void write(OutputStream out, Path folder, List<Frame> frames, double[] times) throws IOException {
        // The other commands run without the module java.xml, so its exception stays in this class.
        try {
            new XdmfWriter(out, folder).write(frames, times);
        } catch (XMLStreamException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    /** Returns whether XDMF can refer to a file or dataset. A colon would end the file's name, and nothing escapes it. */
    static boolean canName(String path) {
        return path.equals(path.strip())
                && path.codePoints().noneMatch(c -> c == ':' || c == '|' || c < ' ' || c == 0xfffe || c == 0xffff);
    }

    private void write(List<Frame> frames, double[] times) throws XMLStreamException {
        // Many of ParaView's views, such as volume rendering, work better on a grid that is not in a collection.
        boolean oneGrid = frames.stream()
                        .flatMap(frame -> frame.grids().stream())
                        .map(Grid::name)
                        .distinct()
                        .count()
                == 1;
        xml.writeStartDocument("UTF-8", "1.0");
        open("Xdmf", "Version", "2.0");
        open("Domain");
        open("Grid", "Name", "steps", "GridType", "Collection", "CollectionType", "Temporal");
        for (int i = 0; i < times.length; i++) {
            Frame frame = frames.get(i);
            if (oneGrid) {
                open("Grid", "Name", frame.grids().get(0).name());
            } else {
                open("Grid", "Name", "step", "GridType", "Collection", "CollectionType", "Spatial");
            }
            leaf("Time", "Value", Double.toString(times[i]));
            for (Grid grid : frame.grids()) {
                if (oneGrid) {
                    contents(grid);
                } else {
                    open("Grid", "Name", grid.name());
                    contents(grid);
                    close();
                }
            }
            close();
        }
        while (depth > 0) {
            close();
        }
        xml.writeCharacters("\n");
        xml.flush();
    }

    private void contents(Grid grid) throws XMLStreamException {
        int ndim = 1;
        if (grid instanceof Mesh mesh) {
            geometry(mesh);
            ndim = mesh.axes().size();
        } else if (grid instanceof Particles particles) {
            geometry(particles);
        }
        for (Map.Entry<String, Values> entry : grid.values().entrySet()) {
            List<Long> shape = new ArrayList<>(entry.getValue().shape());
            String kind = shape.size() > ndim ? "Vector" : "Scalar";
            if (grid instanceof Mesh) {
                shape.addAll(0, Collections.nCopies(3 - ndim, 1L));
            }
            open("Attribute", "Name", entry.getKey(), "Center", "Node", "AttributeType", kind);
            values(entry.getValue(), shape);
            close();
        }
    }

    /** Every mesh gets three axes, since VTK would put one of two into the plane of Y and Z. */
    private void geometry(Mesh mesh) throws XMLStreamException {
        List<Axis> axes = new ArrayList<>(Collections.nCopies(3 - mesh.axes().size(), new EvenAxis(1, 0, 1)));
        axes.addAll(mesh.axes());
        List<EvenAxis> even = axes.stream()
                .flatMap(axis -> axis instanceof EvenAxis spaced ? Stream.of(spaced) : Stream.empty())
                .toList();
        String lengths = words(axes.stream().map(Axis::length).toList());
        if (even.size() == 3) {
            leaf("Topology", "TopologyType", "3DCoRectMesh", "Dimensions", lengths);
            open("Geometry", "GeometryType", "ORIGIN_DXDYDZ");
            numbers(even.stream().map(EvenAxis::origin).toList());
            numbers(even.stream().map(EvenAxis::spacing).toList());
        } else {
            leaf("Topology", "TopologyType", "3DRectMesh", "Dimensions", lengths);
            open("Geometry", "GeometryType", "VXVYVZ");
            for (int d = 2; d >= 0; d--) {
                if (axes.get(d) instanceof ListedAxis listed) {
                    values(listed.coordinates(), listed.coordinates().shape());
                } else if (axes.get(d) instanceof EvenAxis axis) {
                    numbers(Stream.iterate(0L, i -> i < axis.length(), i -> i + 1)
                            .map(i -> axis.origin() + i * axis.spacing())
                            .toList());
                }
            }
        }
        close();
    }

    private void geometry(Particles particles) throws XMLStreamException {
        String count = Long.toString(particles.count());
        leaf("Topology", "TopologyType", "Polyvertex", "NumberOfElements", count, "NodesPerElement", "1");
        List<Long> shape = particles.positions().get(0).shape();
        open("Geometry", "GeometryType", shape.size() == 1 ? "X_Y_Z" : shape.get(1) == 3 ? "XYZ" : "XY");
        for (Values position : particles.positions()) {
            values(position, shape);
        }
        close();
    }

    private void values(Values values, List<Long> shape) throws XMLStreamException {
        if (values.isAsStored()) {
            StoredArray array = values.terms().get(0).array();
            array(array, array.type(), shape);
            return;
        } else if (shape.stream().allMatch(length -> length == 1)) {
            // The reader's expressions take an array of one element for a scalar, and then fail.
            item(shape, DataType.FLOAT64, "Format", "XML");
            closeAfter(Double.toString(values.first()));
            return;
        }
        StringBuilder function = new StringBuilder("(0.0");
        for (int i = 0; i < values.terms().size(); i++) {
            function.append(plus(values.terms().get(i).factor())).append(" * $").append(i);
        }
        function.append(plus(values.constant())).append(')');
        for (double mark : values.missing()) {
            // The quotient is 1, or NaN at the mark.
            function.append(" * (($0%1$s) / ($0%1$s))".formatted(plus(-mark)));
        }
        item(shape, DataType.FLOAT64, "ItemType", "Function", "Function", function.toString());
        for (Term term : values.terms()) {
            array(term.array(), DataType.FLOAT64, shape);
        }
        close();
    }

    /** The reader's expressions have no negative literals. */
    private static String plus(double number) {
        return (number < 0 ? " - " : " + ") + Math.abs(number);
    }

    private void array(StoredArray array, DataType<?, ?> as, List<Long> shape) throws XMLStreamException {
        if (array.row().isEmpty()) {
            dataset(array, as, shape);
            return;
        }
        int ndim = array.shape().size();
        List<Long> startStrideCount = new ArrayList<>(List.of(array.row().getAsLong()));
        startStrideCount.addAll(Collections.nCopies(ndim, 0L));
        startStrideCount.addAll(Collections.nCopies(ndim + 2, 1L));
        startStrideCount.addAll(array.shape());
        List<Long> whole = new ArrayList<>(array.shape());
        whole.add(0, array.rows());
        item(shape, as, "ItemType", "HyperSlab");
        item(List.of(3L, ndim + 1L), DataType.INT64, "Format", "XML");
        closeAfter(words(startStrideCount));
        dataset(array, as, whole);
        close();
    }

    private void dataset(StoredArray array, DataType<?, ?> as, List<Long> shape) throws XMLStreamException {
        String file = folder.relativize(array.file()).toString();
        if (!canName(file)) {
            throw new UsageException("XDMF cannot refer to '" + file + "': rename it to have no ':' or '|'");
        }
        item(shape, as, "Format", "HDF");
        closeAfter(file + ":" + array.dataset());
    }

    private void numbers(List<Double> numbers) throws XMLStreamException {
        item(List.of((long) numbers.size()), DataType.FLOAT64, "Format", "XML");
        closeAfter(words(numbers));
    }

    private void item(List<Long> shape, DataType<?, ?> type, String... attributes) throws XMLStreamException {
        // VTK would clamp unsigned integers of 64 bits to 32.
        boolean floating = type.valueClass() == Double.class || type == DataType.FLOAT32 || type == DataType.UINT64;
        String integer = (type.isUnsigned() ? "U" : "") + (type.size() == 1 ? "Char" : "Int");
        open("DataItem", attributes);
        xml.writeAttribute("Dimensions", words(shape));
        xml.writeAttribute("NumberType", floating ? "Float" : integer);
        xml.writeAttribute("Precision", Integer.toString(Math.min(type.size(), Double.BYTES)));
    }

    private static String words(List<? extends Number> numbers) {
        return numbers.stream().map(Object::toString).collect(Collectors.joining(" "));
    }

    private void leaf(String name, String... attributes) throws XMLStreamException {
        open(name, attributes);
        closeAfter("");
    }

    private void open(String name, String... attributes) throws XMLStreamException {
        xml.writeCharacters("\n" + " ".repeat(depth++));
        xml.writeStartElement(name);
        for (int i = 0; i < attributes.length; i += 2) {
            xml.writeAttribute(attributes[i], attributes[i + 1]);
        }
    }

    private void close() throws XMLStreamException {
        closeAfter("\n" + " ".repeat(depth - 1));
    }

    private void closeAfter(String text) throws XMLStreamException {
        xml.writeCharacters(text);
        xml.writeEndElement();
        depth--;
    }
}
