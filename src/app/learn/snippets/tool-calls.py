from openai.types.responses import Response

# Send these first in the next request, before any new message.
def results_for(response: Response, run_tool) -> list[dict]:
    results = []
    for call in response.output:
        if call.type != "function_call":
            continue
        try:
            output = run_tool(call)
        except Exception as error:
            # A tool that failed or was stopped still gets a result.
            output = f"Not done: {error}"
        results.append({
            "type": "function_call_output",
            "call_id": call.call_id,
            "output": output,
        })
    return results
