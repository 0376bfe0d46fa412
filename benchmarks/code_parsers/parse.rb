require "digest"
require "ripper"

def without_positions(node)
  return node unless node.is_a?(Array)

  (node.first.to_s.start_with?("@") && node.first.is_a?(Symbol) ? node[0, 2] : node).map { without_positions(_1) }
end

# Yields whether it is a method, its name, and the line of that name.
def declarations(node, &block)
  return unless node.is_a?(Array)

  name = { def: node[1], defs: node[3] }[node.first] if node.first.is_a?(Symbol)
  method = !name.nil?
  name ||= node[1].last if %i[class module].include?(node.first)
  yield method, name[1], name[2][0] if name
  node.each { declarations(_1, &block) }
end

$stdin.each_line(chomp: true) do |path|
  source = File.read(path, encoding: "BOM|UTF-8")
  next puts("F\tERROR") unless (tree = Ripper.sexp(source))

  puts "F\t#{Digest::MD5.hexdigest(without_positions(tree).inspect)}"
  lines = source.b.lines
  comments = Ripper.lex(source).filter_map do |(line, column), kind, text|
    [line, text.b] if kind == :on_comment && lines[line - 1][0, column].strip.empty?
  end.to_h
  declarations(tree) do |method, name, line|
    doc = (line - 1).downto(1).take_while { comments[_1] }.map { comments[_1] }.join
    puts "D\t#{method ? 1 : 0}\t#{name}\t".b + doc.gsub(/\s/n, " ")
  end
end
