# frozen_string_literal: true

RSpec.describe 'second' do
  after(:context) { raise 'planned failure outside any test' if ENV['QA_EXTRA'] == '1' }

  it('last') { step('last') }
end
