package dev.tidemark.surface.cli;

import java.util.ArrayList;
import java.util.List;

/** Columns of text that line up. A heading that begins with {@code >} aligns its column to the right. */
final class TextTable {
    private final List<String> headings;
    private final List<List<String>> rows = new ArrayList<>();

    TextTable(String... headings) {
        this.headings = List.of(headings);
        rows.add(this.headings.stream()
                .map(heading -> heading.replaceFirst("^>", ""))
                .toList());
    }

    TextTable add(String... cells) {
        rows.add(List.of(cells).stream()
                .map(TerminalConsole::printable)
                .map(cell -> cell.replace('\n', ' '))
                .toList());
        return this;
    }

    @Override
    public String toString() {
        int[] widths = new int[headings.size()];
        for (List<String> row : rows) {
            for (int column = 0; column < widths.length; column++) {
                widths[column] = Math.max(widths[column], row.get(column).length());
            }
        }
        var text = new StringBuilder();
        for (List<String> row : rows) {
            var line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String cell = row.get(column);
                String padding = " ".repeat(widths[column] - cell.length());
                line.append(headings.get(column).startsWith(">") ? padding + cell : cell + padding)
                        .append("  ");
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
