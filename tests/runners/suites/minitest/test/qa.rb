# frozen_string_literal: true

require 'minitest/autorun'

# Logs an execution, then fails or crashes as QA_FAIL and QA_CRASH ask.
def step(key)
  count = 1
  if (log = ENV['QA_LOG'])
    File.write(log, "#{key}\n", mode: 'a')
    count = File.readlines(log, chomp: true).count(key)
  end
  Process.kill('KILL', Process.pid) if ENV['QA_CRASH'] == key && count == 1
  ENV.fetch('QA_FAIL', '').split(',').each do |item|
    name, times = item.split('=')
    flunk 'planned failure' if name == key && count <= times.to_i
  end
end
