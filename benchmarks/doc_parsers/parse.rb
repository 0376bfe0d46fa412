require "yard"

YARD::Logger.instance.level = YARD::Logger::FATAL
owner = YARD::CodeObjects::MethodObject.new(:root, :f)

$stdin.read.force_encoding("UTF-8").split("\0").each do |comment|
  parser = YARD::DocstringParser.new.parse(comment.gsub(/^[ \t]*#+ ?/, ""), owner)
  tags = parser.tags.grep(YARD::Tags::Tag)
  names = tags.select { |tag| tag.tag_name == "param" }.map(&:name)
  puts [tags.any? { |tag| tag.tag_name == "return" } ? 1 : 0, *names].join("\t")
rescue StandardError
  puts "ERROR"
end
