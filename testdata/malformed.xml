<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="shop" tests="3" failures="1">
    <testcase classname="tests.test_auth" name="test_login" time="0.112"/>
    <testcase classname="tests.test_cart" name="test_add_item" time="0.041"/>
    <testcase classname="tests.test_cart" name="test_two_coupons" time="0.063">
